import Adapter.Declined
import Adapter.Report
import Model.Load
/-! The model's answer to a case (spec/cases.md). -/
namespace Stepfold.Adapter

abbrev Response := List (String × Value)

def declined : Response := [("unsupported", .bool true)]

def valued : Result Value → Response
  | .ok value => [("value", value)]
  | .error fault => [("error", .text fault.code)]

/-- CASE-6 -/
def refused (code : String) : Response := [("status", .text "failed"), ("error", .text code)]

def withProgram (given : Members) (respond : Program → (input : Value) → Result Response) : Response :=
  match Load.program (given.get "workflow") ((given.get "workflows").object?.getD []) "run" with
  | .error fault => refused (if fault.code == "TEMPLATE_REF_INVALID" then fault.code else "WORKFLOW_INVALID")
  | .ok program =>
    if hasPlainError program.root || usesUnknownKeyword (.object given) then declined else
    match respond program ((given.get? "input").getD (.object [])) with
    | .ok response => response
    | .error fault => refused fault.code

def answerRun (given : Members) : Response := withProgram given fun program input => do
  let entries ← readEntries (given.get "answers")
  let (run, host) ← playRounds (← program.start input) entries {}
  return report run host

def answerSession (given : Members) : Response := withProgram given fun program input => do
  let actions := (given.get "actions").parts.filterMap Value.object?
  if actions.any (fun action => (action.get "do").printed == Text.of "migrate") then return declined
  let (run, host, refusals) :=
    actions.foldl (init := (← program.start input, ({} : Host), [])) fun (run, host, refusals) action =>
      match act run action host with
      | .ok (run, host) => (run, host, refusals)
      | .error fault => (run, host, refusals ++ [fault.code])
  return reportSession run host refusals

def answerReduce (given : Members) : Result Value := do
  let field ← Load.field given
  require (field.type.fits (given.get "current")) "TYPE_MISMATCH"
  return (← reduce field.type field.reducer (given.get? "current") (given.get "write")).getD .null

def answer (given : Members) : Response :=
  let scope : Scope := Members.get ((given.get "state").object?.getD [])
  let budget (key : Text) := ((given.get "budgets").member? key).bind Value.natural?
  if isAboutWork given then declined else
  match ((given.get? "dialect").elim "native" (·.printed.toString)), (given.get "op").printed.toString with
  | "native", "render" => valued do
    let template ← Load.template (given.get "template")
    return .text (template.render scope { state := budget "state", rag := budget "rag" })
  | "native", "resolve" => valued do return (← Load.json (given.get "template")).resolve scope
  | "native", "condition" => valued do
    .bool <$> (← Load.test (← Load.needed (given.get "rule").object?)).holds ({} : Limits).size scope
  | "native", "reduce" => valued (answerReduce given)
  | "native", "run" => answerRun given
  | "native", "session" => answerSession given
  | _, _ => declined

end Stepfold.Adapter
