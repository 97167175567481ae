import Model.Value
/-! Steps into a value (PATH-3 to PATH-6). -/
namespace Stepfold

/-- A step as it is written after a dot: an integer if it is an index (PATH-5), and otherwise a key. -/
def dotStep (written : Text) : Value :=
  let size := readNumerals ((written.after? "-").getD written)
  let index : Rat := if (written.after? "-").isSome then -size else size
  if size ≤ 2 ^ 53 && printNumber index == written then .number index else .text written

def Value.step : (value step : Value) → Value
  | .object members, .text key => Members.get members key
  | .object members, .number q => if q.den = 1 then Members.get members (printNumber q) else .null
  | .list items, .number q =>
    let index := if q < 0 then q.num + items.length else q.num
    if q.den = 1 ∧ 0 ≤ index then items.getD index.toNat .null else .null
  | _, _ => .null

/-- The value at a path that is a filter's argument (FIL-12). -/
def Value.at (value : Value) (path : Text) : Value := ((path.split ".").map dotStep).foldl Value.step value

end Stepfold
