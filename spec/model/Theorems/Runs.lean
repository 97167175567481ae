import Theorems.Lemmas.Calls
import Theorems.Lemmas.Counts
import Theorems.Lemmas.MayAsk
import Theorems.Lemmas.Progress
import Theorems.Lemmas.Search
/-! Runs. `HasRun` is any run of a program: on any input, with any answers, and reopened any number of times. Its
`events` hold the first state and each commit of every frame, children's too. -/
namespace Stepfold
variable {program : Program} {run : Run} {document : Document} {frame : Frame}

/-- If any node is reached, one of them is active, in any graph. -/
theorem some_reached_node_is_active (h : frame.reached ≠ []) :
    ∃ node ∈ frame.reached, node ∈ document.active frame := by
  obtain ⟨node, active⟩ := List.exists_mem_of_ne_nil _ (activeAmong_ne_nil document.flow.holds h)
  exact ⟨node, activeAmong_subset _ _ active, active⟩

/-- Each frame of a run has a `History`, and in any stretch of one that does not reset a loop's count, the loop
continues at most `max_steps` times. -/
theorem a_loop_keeps_its_bound :
    (∀ path visited, program.HasRun run → .committed document path frame visited ∈ run.world.events →
      ∃ steps, History document program.limits.size steps frame) ∧
    (∀ steps stretch loop node rule most, History document program.limits.size steps frame → stretch <:+: steps →
      document.nodes[loop]? = some node → node.kind = .loop rule most →
      (∀ step ∈ stretch, KeepsCount document loop step) → stretch.countP (continuesIn loop) ≤ most) := by
  refine ⟨fun _ _ h mem => (h.sound _ mem).1, ?_⟩
  rintro _ stretch loop node rule most history ⟨later, earlier, rfl⟩ found kind keeps
  obtain ⟨_, history⟩ := (List.append_assoc .. ▸ history : History _ _ (later ++ (stretch ++ earlier)) _).suffix
  exact Nat.le_trans (history.continues_le_count keeps) (history.count_le found kind)

/-- Every committed state of every frame keeps its document's invariants that have no `before` or `at_end`. -/
theorem committed_states_keep_the_invariants {path visited test} (h : program.HasRun run)
    (committed : .committed document path frame visited ∈ run.world.events)
    (declared : .always test ∈ document.invariants) :
    test.holds program.limits.size (frame.scope program.runId none) = .ok true := by
  obtain ⟨verdicts, tested, all⟩ := bind_eq_ok.1 (h.sound _ committed).2
  obtain ⟨verdict, mem, holds⟩ := of_mapM_eq_ok tested _ declared
  obtain rfl : verdict = true := List.all_eq_true.1 (require_eq_ok.1 all) _ mem
  exact holds

/-- Once a request is answered, it is never pending again, whatever is answered or reopened later. -/
theorem an_answered_request_is_never_asked_again {answers address answer} {next later : Run}
    (resumed : run.resume answers = .ok next) (answered : (address, answer) ∈ answers)
    (calls : next.LeadsTo later) (request) :
    (address, request) ∉ later.pending := by
  have ofRoot {run : Run} {entry} (h : entry ∈ run.pending) : entry ∈ run.root.pending := by
    unfold Run.pending at h; split at h <;> trivial
  have advance (run : Run) : ¬ run.root.MayAsk address → ¬ run.advance.root.MayAsk address :=
    mt (Task.mayAsk_advance _ _ _ _ _)
  obtain ⟨accepted, rfl⟩ := Run.resume_eq_ok resumed
  obtain ⟨asked, pending⟩ : ∃ asked, (address, asked) ∈ run.pending := by
    have := List.findSome?_eq_none_iff.1 accepted _ answered
    cases found : run.pending.lookup address
    · simp [found] at this
    · obtain ⟨_, _, same, -⟩ := List.lookup_eq_some_iff.1 found
      exact ⟨_, same ▸ List.mem_append_right _ List.mem_cons_self⟩
  refine fun again => calls.keeps (I := fun run => ¬ run.root.MayAsk address) advance
    (fun _ _ => mt fun h => (Task.mayAsk_record _ _ _ h).1) (fun _ => mt (Task.mayAsk_reopen _ _))
    (advance _ fun h => ?_) (Task.mayAsk_of_pending _ _ _ (ofRoot again))
  simpa using List.lookup_eq_none_iff.1 ((Task.mayAsk_record _ _ _ h).2 _ (ofRoot pending)) _ answered

/-- A run is never stuck: if it is neither done nor failed, it has a request pending. -/
theorem a_waiting_run_has_a_request (h : program.HasRun run) (waiting : run.status = .waiting) : run.pending ≠ [] := by
  obtain ⟨before, sound, rfl⟩ := h.advanced
  have calm : before.advance.world.failure = none := by
    cases failure : before.advance.world.failure <;> simp_all [Run.status]
  have noFault : before.advance.root.fault? = none := Task.fault?_advance _ _ _ calm
  have rests : before.advance.root.settled? = none → before.advance.root.pending ≠ [] :=
    (Task.advance_rests _ _ _ _ sound.2 _ sound.1 calm).2
  rcases settled : before.advance.root.settled? with _ | _ | _
  · simpa [Run.pending, calm] using rests settled
  · simp [Task.fault?, settled] at noFault
  · simp [Run.status, calm, settled] at waiting

/-- No run begins more than `max_steps` steps, in all its frames together. -/
theorem a_run_keeps_its_step_limit (h : program.HasRun run) : run.world.steps ≤ program.limits.steps := by
  obtain ⟨_, _, started, calls⟩ := h
  obtain ⟨_, _, rfl⟩ := Program.start_eq_ok started
  let I (run : Run) := run.maxSteps = program.limits.steps ∧ run.world.steps ≤ run.maxSteps
  have advance (run : Run) (h : I run) : I run.advance := ⟨h.1, Task.advance_steps _ _ _ h.2 _⟩
  have := calls.keeps advance (fun _ _ h => h) (fun _ h => h) (advance _ ⟨rfl, Nat.zero_le _⟩)
  exact this.1 ▸ this.2

end Stepfold
