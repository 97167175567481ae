import Theorems.Lemmas.History
/-! The runs that a host can come to, and what holds of them all. -/
namespace Stepfold

theorem Program.start_eq_ok {program : Program} {input run} (h : program.start input = .ok run) :
    ∃ first idPart, run = Run.advance { first, root := .begin (program.process first) { idPart }, maxSteps := program.limits.steps } := by
  simp only [Program.start, bind_eq_ok] at h
  obtain ⟨_, _, _, _, h⟩ := h
  exact ⟨_, _, (Except.ok.inj h).symm⟩

theorem Run.resume_eq_ok {run next : Run} {answers} (h : run.resume answers = .ok next) :
    run.refusal answers = none ∧ next = Run.advance { run with root := run.root.record (answers.lookup ·) } := by
  cases refusal : run.refusal answers <;> simp_all [Run.resume]

theorem Run.reopen_eq_ok {run next : Run} (h : run.reopen = .ok next) :
    next = Run.advance { run with root := run.root.reopen, world := { run.world with failure := none } } := by
  obtain ⟨_, _, h⟩ := bind_eq_ok.1 h
  exact (Except.ok.inj h).symm

/-- What each part of a call keeps, any calls keep. -/
theorem Run.LeadsTo.keeps {I : Run → Prop} (advance : ∀ run, I run → I run.advance)
    (record : ∀ (run : Run) answers, I run → I { run with root := run.root.record answers })
    (reopen : ∀ run : Run, I run → I { run with root := run.root.reopen, world := { run.world with failure := none } })
    {run later} (h : Run.LeadsTo run later) (first : I run) : I later := by
  induction h with
  | stay => exact first
  | resume _ _ h ih => exact (Run.resume_eq_ok h).2 ▸ advance _ (record _ _ ih)
  | reopen _ h ih => exact Run.reopen_eq_ok h ▸ advance _ (reopen _ ih)

def Run.Sound (program : Program) (run : Run) : Prop :=
  run.root.Ensures (Event.Sound program) (fun _ => True) ∧ ∀ event ∈ run.world.events, event.Sound program

theorem Run.Sound.advance {program run} (h : Run.Sound program run) : run.advance.Sound program :=
  Task.ensures_advance _ _ _ _ h.2 _ h.1

/-- Each call ends with a walk of a sound run. -/
theorem Program.HasRun.advanced {program : Program} {run} (h : program.HasRun run) :
    ∃ before : Run, before.Sound program ∧ run = before.advance := by
  obtain ⟨_, _, started, calls⟩ := h
  induction calls with
  | stay =>
    obtain ⟨first, _, rfl⟩ := Program.start_eq_ok started
    refine ⟨_, ?_, rfl⟩
    exact ⟨Process.Ensures.begin (program.process_sound first) rfl, by simp⟩
  | resume _ _ h ih =>
    obtain ⟨_, sound, rfl⟩ := ih
    refine ⟨_, ?_, (Run.resume_eq_ok h).2⟩
    exact ⟨Task.ensures_record _ _ _ sound.advance.1, sound.advance.2⟩
  | reopen _ h ih =>
    obtain ⟨_, sound, rfl⟩ := ih
    refine ⟨_, ?_, Run.reopen_eq_ok h⟩
    exact ⟨Task.ensures_reopen _ _ sound.advance.1, sound.advance.2⟩

theorem Program.HasRun.sound {program : Program} {run} (h : program.HasRun run) : ∀ event ∈ run.world.events, event.Sound program := by
  obtain ⟨_, sound, rfl⟩ := h.advanced
  exact sound.advance.2

end Stepfold
