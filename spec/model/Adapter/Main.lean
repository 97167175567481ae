import Adapter.Cases
/-! `lake exe adapter`: one case a line in, one answer a line out (ADAPT-1 to ADAPT-3). -/
open Stepfold

def main : IO Unit := do
  let input ← IO.getStdin
  let output ← IO.getStdout
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    let some (.object given) := Json.parse line | throw (.userError s!"A case must be a JSON object: {line}")
    output.putStrLn (Value.ofFields (("id", Members.get given "id") :: Adapter.answer given)).json.toString
    output.flush
