import Model.Value
/-! Faults (spec/limits-and-faults.md). The wording of the interpreter's own messages is not specified. -/
namespace Stepfold

structure Fault where
  code : String
  message : Text := "The wording of this message is not specified."
  /-- The full name of the node in which it arose (FAULT-7). -/
  node : Option Text := none
  /-- It arose when its node's children had ended. Reopening keeps those, so it recurs (RUN-7). -/
  recurs : Bool := false
  /-- A `fail` answer's own code (ERR-3). -/
  ownCode : Option Text := none
  /-- A `fail` answer said `retry: false` (RETRY-4). -/
  final : Bool := false
  /-- A `fail` answer said how many seconds to wait (RETRY-4). -/
  wait : Option Rat := none

abbrev Result := Except Fault

def fault {α} (code : String) : Result α := .error { code }

def require (condition : Bool) (code : String) : Result Unit := if condition then pure () else fault code

def orFault {α} (value : Option α) (code : String) : Result α := value.elim (fault code) pure

/-- LIM-7 -/
def measured (maxSize : Nat) (value : Value) : Result Value :=
  if value.within maxSize then pure value else fault "LIMIT_EXCEEDED"

end Stepfold
