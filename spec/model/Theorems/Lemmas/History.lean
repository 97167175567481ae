import Theorems.Lemmas.Ensures
import Theorems.Lemmas.Result
/-! Every frame that a program commits has a history of lawful steps, and has passed its invariants. -/
namespace Stepfold

def Event.Sound (program : Program) : Event → Prop
  | .answered _ => True
  | .committed document _ frame _ =>
    (∃ steps, History document program.limits.size steps frame) ∧ testInvariants program document frame .commit = .ok ()

abbrev Process.Sound (program : Program) (process : Process) : Prop := process.Ensures (Event.Sound program) fun _ => True

def RunChild.Sound (program : Program) (run : RunChild) : Prop :=
  ∀ document path state finish, (∀ frame, (finish frame).Sound program) → (run document path state finish).Sound program

variable {program : Program}

theorem Site.given_ensures {α P Q} {site : Site} {result : Result α} {next : α → Process}
    (h : ∀ value, result = .ok value → (next value).Ensures P Q) : (site.given result next).Ensures P Q :=
  Process.Ensures.given (fun _ => trivial) h

section
variable {site : Site} (children : ∀ run, site.runChild = some run → run.Sound program)
include children

theorem Effect.attempt_sound (effect : Effect) {next : Reply → Process} (h : ∀ reply, (next reply).Sound program) :
    (effect.attempt site next).Sound program := by
  cases effect
  · refine Site.given_ensures fun _ _ => ⟨trivial, fun answer => ?_⟩
    cases answer
    · exact Site.given_ensures fun _ _ => h _
    · trivial
  · refine Site.given_ensures fun inputs _ => Site.given_ensures fun _ _ => ?_
    split
    · exact h _
    refine Site.given_ensures fun run found => Site.given_ensures fun document _ => ?_
    have sound := children run (by cases r : site.runChild <;> simp_all [orFault])
    refine ⟨fun _ _ => True, allEnsure_of_each fun i task mem => ?_, fun _ _ => h _⟩
    simp only [List.getElem?_mapIdx, Option.map_eq_some_iff] at mem
    obtain ⟨input, -, rfl⟩ := mem
    refine Process.Ensures.begin ?_ rfl
    exact Site.given_ensures fun _ _ => sound _ _ _ _ fun _ => Site.given_ensures fun _ _ => trivial

omit children in
theorem Shared.finish_sound (shared : Shared) (effect reply recurs) : (shared.finish site effect reply recurs).Sound program :=
  Site.given_ensures fun _ _ => trivial

theorem Shared.attempt_sound (shared : Shared) (effect) : (shared.attempt site effect).Sound program := by
  refine Site.given_ensures fun entry _ => Effect.attempt_sound children _ fun reply => ?_
  cases entry
  · exact shared.finish_sound ..
  · exact ⟨trivial, fun answer => by cases answer <;> exact shared.finish_sound ..⟩

theorem Shared.first_sound (shared : Shared) (effect) : (shared.first site effect).Sound program := by
  refine Site.given_ensures fun entry _ => ?_
  cases entry
  · exact shared.attempt_sound children _
  · refine ⟨trivial, fun answer => ?_⟩
    cases answer <;> dsimp only
    · split
      · exact shared.finish_sound ..
      · exact shared.attempt_sound children _
    · exact shared.attempt_sound children _

theorem Shared.mend_sound (shared : Shared) (effect left fault) : (shared.mend site effect left fault).Sound program := by
  have caught (fault) : (onError site.node fault).Sound program := by simp only [onError]; split <;> trivial
  unfold Shared.mend
  split
  · exact caught _
  · split
    · exact caught _
    · exact ⟨trivial, fun _ => shared.attempt_sound children _⟩

omit children in
theorem Shared.mend_rests (shared : Shared) (effect left fault) (h : (site.policy shared.retry).willMend (left + 1) fault) :
    (shared.mend site effect left fault).Rests (site.policy shared.retry) left := by
  unfold Shared.mend onError
  cases wired : site.node.isWired .error <;> repeat' split
  all_goals simp_all [Process.Rests, Policy.willMend, Site.policy, Fault.isRetried, Option.isSome_iff_exists]

theorem Site.visit_ensures : site.visit.Ensures (Event.Sound program) fun outcome =>
    ∀ rule most, site.node.kind = .loop rule most → site.node.goesRound outcome.exit → site.frame.count site.place < most := by
  have atOnce {Q : Outcome → Prop} {result : Result Outcome} (h : ∀ outcome, result = .ok outcome → Q outcome) :
      (Task.begin (site.given result .done) site.plainPolicy).Ensures (Event.Sound program) Q :=
    Process.Ensures.begin (Site.given_ensures h) rfl
  unfold Site.visit
  cases kind : site.node.kind <;> simp only [reduceCtorEq, false_implies, implies_true]
  case effect => exact ⟨Shared.first_sound children .., Shared.first_sound children ..,
    fun _ _ => ⟨Shared.mend_sound children .., Shared.mend_rests _ _ _ _⟩⟩
  case loop rule most =>
    refine atOnce fun outcome chosen _ _ same round => ?_
    cases same
    have exit : Text.of "exit" ≠ Text.of "continue" := by decide
    have exhausted : Text.of "exhausted" ≠ Text.of "continue" := by decide
    cases verdict : rule.holds site.maxSize site.scope <;> simp only [verdict, ok_bind, loopLabel] at chosen
    · cases chosen
    · repeat' split at chosen
      all_goals cases chosen <;> first | omega | simp [Node.goesRound, exit, exhausted] at round
  all_goals exact atOnce fun _ _ => trivial

end

section
variable {context : Context} (children : ∀ run, context.runChild = some run → run.Sound context.program)
  (finish : ∀ frame, (context.finish frame).Sound context.program)

theorem Context.enter_sound {steps frame visited} {next : Unit → Process}
    (history : History context.document context.program.limits.size steps frame) (h : (next ()).Sound context.program) :
    (context.enter frame visited next).Sound context.program :=
  Process.Ensures.given (fun _ => trivial) fun _ tested => ⟨⟨⟨_, history⟩, tested⟩, h⟩

theorem Context.of_mem_sites {frame site} (h : site ∈ context.sites frame) :
    site.runChild = context.runChild ∧ site.frame = frame ∧ context.document.nodes[site.place]? = some site.node := by
  simp only [Context.sites, List.mem_filterMap, Option.map_eq_some_iff] at h
  obtain ⟨_, _, _, found, rfl⟩ := h
  exact ⟨rfl, rfl, found⟩

include children finish

theorem Context.steps_sound (most) : ∀ {steps frame}, History context.document context.program.limits.size steps frame →
    (context.steps most frame).Sound context.program := by
  induction most <;> intro steps frame history <;> rw [Context.steps] <;> split
  · exact Process.Ensures.given (fun _ => trivial) fun _ _ => finish _
  · trivial
  · exact Process.Ensures.given (fun _ => trivial) fun _ _ => finish _
  rename_i ih _
  refine Process.Ensures.given (fun _ => trivial) fun _ _ => ?_
  rw [Process.Ensures]
  refine ⟨fun i outcome => ∀ site, (context.sites frame)[i]? = some site → ∀ rule most, site.node.kind = .loop rule most →
    site.node.goesRound outcome.exit → site.frame.count site.place < most, allEnsure_of_each fun i task mem => ?_, fun outcomes each => ?_⟩
  · simp only [List.getElem?_map, Option.map_eq_some_iff] at mem
    obtain ⟨site, found, rfl⟩ := mem
    simp only [found, Option.some.injEq, forall_eq']
    exact Site.visit_ensures ((Context.of_mem_sites (List.mem_of_getElem? found)).1 ▸ children)
  · refine Process.Ensures.given (fun _ => trivial) fun next committed => ?_
    refine (fun history => Context.enter_sound history (ih history)) (history.step (fun visit mem => ?_) committed)
    obtain ⟨i, mem⟩ := List.getElem?_of_mem mem
    obtain ⟨site, outcome, found, given, rfl⟩ := List.getElem?_zipWith_eq_some.1 mem
    obtain ⟨-, same, node⟩ := Context.of_mem_sites (List.mem_of_getElem? found)
    exact ⟨node, same ▸ each i outcome given site found⟩

theorem Context.run_sound (state) : (context.run state).Sound context.program :=
  Context.enter_sound (.first state) (Context.steps_sound children finish _ (.first state))

end

theorem Program.runFrame_sound : ∀ levels run, program.runFrame levels = some run → run.Sound program
  | levels + 1, _, h => by
    cases h
    exact fun document path _ finish sound =>
      Context.run_sound (context := ⟨program, _, document, path, finish⟩) (Program.runFrame_sound levels) sound _

theorem Program.process_sound (state) : (program.process state).Sound program :=
  Context.run_sound (context := ⟨program, _, _, _, _⟩) (Program.runFrame_sound _) (by exact fun _ => trivial) _

end Stepfold
