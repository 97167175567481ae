import Model.Run
/-! The terms that the theorems use in their statements, beyond those of the model. -/
namespace Stepfold

/-- No key occurs twice, as in every object that JSON text gives. -/
def Members.Distinct (members : Members) : Prop := (members.map (·.1)).Nodup

/-- The writes to one field, in order. -/
def writesTo (key : Text) (writes : List Write) : List Write := writes.filter (·.key = key)

/-- A field's value after its own writes, and no others. -/
def fieldAfter (fields : Fields) (state : State) (writes : List Write) (key : Text) : Result (Option Value) :=
  (writesTo key writes).foldlM (Write.reduce fields) (state.get? key)

/-- Each field that is set has its type, and fits its schema. -/
def WellTyped (fields : Fields) (state : State) : Prop :=
  ∀ key, (state.get? key).all (fields key).type.fits ∧ (state.get? key).all (fields key).meetsSchema

/-- Puts a backslash before each `{{`, from the left. -/
def escapeBraces : Text → Text
  | 123 :: 123 :: rest => 92 :: 123 :: 123 :: escapeBraces rest
  | c :: rest => c :: escapeBraces rest
  | [] => []

def Operator.opposite? : Operator → Option Operator
  | .empty => some .notEmpty | .notEmpty => some .empty
  | .equals => some .notEquals | .notEquals => some .equals
  | .isNull => some .isNotNull | .isNotNull => some .isNull
  | _ => none

def Rule.negated (rule : Rule) : Rule := { rule with operator := rule.operator.opposite?.getD rule.operator }

/-- The second run comes from the first by any calls of `resume` and `reopen`. -/
inductive Run.LeadsTo (run : Run) : Run → Prop
  | stay : run.LeadsTo run
  | resume {before after} (answers) : run.LeadsTo before → before.resume answers = .ok after → run.LeadsTo after
  | reopen {before after} : run.LeadsTo before → before.reopen = .ok after → run.LeadsTo after

/-- A run of the program, on any input, after any calls. -/
def Program.HasRun (program : Program) (run : Run) : Prop :=
  ∃ input first, program.start input = .ok first ∧ first.LeadsTo run

/-- The visit is of the document's node, and a loop goes round only below its `max_steps`. -/
def Visit.Lawful (document : Document) (frame : Frame) (visit : Visit) : Prop :=
  document.nodes[visit.place]? = some visit.node ∧
    ∀ rule most, visit.node.kind = .loop rule most → visit.goesRound → frame.count visit.place < most

/-- The steps that lead to a frame, the latest first. -/
inductive History (document : Document) (maxSize : Nat) : List (List Visit) → Frame → Prop
  | first (state) : History document maxSize [] (document.firstFrame state)
  | step {steps frame visits next} : History document maxSize steps frame →
    (∀ visit ∈ visits, visit.Lawful document frame) →
    document.commitStep maxSize frame visits = .ok next → History document maxSize (visits :: steps) next

/-- The loop takes `continue` in this step. -/
def continuesIn (loop : Nat) (visits : List Visit) : Bool :=
  visits.any fun visit => visit.goesRound && visit.place == loop

/-- The step does not reset the loop's count: the loop does not leave (LOOP-6),
and none that encloses it goes round (LOOP-8). -/
def KeepsCount (document : Document) (loop : Nat) (visits : List Visit) : Prop :=
  ∀ visit ∈ visits, if visit.goesRound then document.flow.encloses visit.place loop = false else visit.place ≠ loop

/-- The answer to each request. -/
abbrev Oracle := Address → Answer

/-- Resumes once for each batch, with the oracle's answers to the requests in it. -/
def Run.deliver (run : Run) (oracle : Oracle) (batches : List (List Address)) : Result Run :=
  batches.foldlM (fun run batch => run.resume (batch.map fun address => (address, oracle address))) run

end Stepfold
