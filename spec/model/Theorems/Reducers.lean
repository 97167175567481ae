import Theorems.Lemmas.Members
import Theorems.Lemmas.Result
/-! Reducers. A current value of `none` is an unset field. -/
namespace Stepfold

/-- Under `add`, `merge` and `append`, a null write leaves the field as it was. -/
theorem null_changes_nothing (type reducer current) (h : reducer ≠ .replace) :
    reduce type reducer current .null = .ok current := by
  cases reducer <;> simp_all [reduce]

/-- Of two writes that replace, only the second counts. -/
theorem replace_keeps_the_last (type : FieldType) (current a b) (h : type.fits a) :
    (reduce type .replace current a >>= (reduce type .replace · b)) = reduce type .replace current b := by
  simp [reduce, h]

/-- Appending two lists one after the other equals appending their concatenation. -/
theorem append_ignores_batching (type current a b) :
    (reduce type .append current (.list a) >>= (reduce type .append · (.list b))) =
      reduce type .append current (.list (a ++ b)) := by
  rcases current with _ | _ | _ | _ | _ | _ | _ <;> simp [reduce, Reducer.startFrom, Value.list?, fault]

/-- Merging two objects one after the other equals merging their merge, key order included. -/
theorem merge_is_associative (type current) (a b : Members) (h : a.Distinct) :
    (reduce type .merge current (.object a) >>= (reduce type .merge · (.object b))) =
      reduce type .merge current (.object (a.merge b)) := by
  rcases current with _ | _ | _ | _ | _ | _ | _ <;> simp [reduce, Reducer.startFrom, fault, Members.merge_assoc _ b h]

/-- A reducer gives a value of the field's type, or a fault. For `integer`, this is because a rounded sum of integers
is an integer. -/
theorem reducers_keep_the_type {type : FieldType} {reducer : Reducer} {current next : Option Value} {write}
    (valid : reducer.goesWith type) (typed : current.all type.fits) (h : reduce type reducer current write = .ok next) :
    next.all type.fits := by
  unfold reduce at h
  split at h
  · split at h <;> cases h; assumption
  · cases h; assumption
  · rename_i x y start
    split at h <;> try cases h
    cases rounded : toDouble? (x + y) <;> rw [rounded] at h <;> cases h
    cases type <;> first | rfl | cases valid; done | skip
    have integers : x.den = 1 ∧ y.den = 1 := by
      rcases current with _ | _ | _ | _ | _ | _ | _ <;> cases start <;> simp_all [FieldType.fits]
    have sum : (x + y).den = 1 := by rw [Rat.add_def']; simp [integers, Rat.den_mkRat]
    obtain ⟨same, -⟩ := Option.filter_eq_some_iff.1 rounded
    cases same
    simp only [roundToPrecision, sum, if_true, Option.all_some, FieldType.fits, Rat.den_intCast, beq_self_eq_true]
  · cases h; cases type <;> first | rfl | cases valid
  · cases h; cases type <;> first | rfl | cases valid
  · cases h

end Stepfold
