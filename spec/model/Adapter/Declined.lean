import Model.Load
/-! What the model cannot answer: the findings of `check`, the limit on work, and the JSON Schema keywords that
`Model.Schema` lacks. -/
namespace Stepfold.Adapter

/-- The members of all the objects in a value. -/
def allMembers : Value → Members
  | .list items => items.flatMap allMembers
  | .object members => members ++ members.attach.flatMap fun ⟨(_, v), _⟩ => allMembers v
  | _ => []
decreasing_by all_goals (have := List.sizeOf_lt_of_mem ‹_›; simp at *; omega)

def usesUnknownKeyword (given : Value) : Bool :=
  let unknown :=
    ["pattern", "patternProperties", "format", "unevaluatedProperties", "unevaluatedItems",
     "$dynamicRef", "$anchor", "$id"]
  (allMembers given).any fun (key, schema) =>
    key == Text.of "schema" && (allMembers schema).any (·.1.toString ∈ unknown)

/-- How work is counted is left to each implementation (WORK-2), and the model does not count it. -/
def isAboutWork (given : Members) : Bool := (given.get "tags").parts.any (·.printed == Text.of "work")

def settingsWritten : Kind → List (Text × Setting)
  | .setState set _ => set
  | _ => []

/-- Whether a root document has one of the plainest errors of FIND-5 to FIND-7, which loading would refuse. -/
def hasPlainError (document : Document) : Bool :=
  let written := document.nodes.flatMap (settingsWritten ·.kind)
  let read := written.flatMap fun | (_, .json template) => template.reads | _ => []
  let firstWrites := (activeAmong document.flow.holds document.start).flatMap fun place =>
    (document.nodes[place]?.elim [] (settingsWritten ·.kind)).map fun (key, _) => Write.mk place key .null false
  (written.map (·.1) ++ read.filter (!(Text.of "__").isPrefixOf ·)).any (!document.hasField true ·) ||
    firstWrites.any fun write => firstWrites.any (write.conflicts document.fields)

end Stepfold.Adapter
