// A `session` case: a run that is started and then answered, saved, reopened and migrated, one action after another.
import * as E from 'fp-ts/lib/Either.js'
import type { DialectName } from '../api/dialects.js'
import { load } from '../api/load.js'
import { migrate } from '../migration/migrate.js'
import type { Renames } from '../migration/renames.js'
import { decodeScript, instantHost } from '../explore/script.js'
import { createAnswerQueue, refusal, createTally } from '../explore/simulate.js'
import { findAskers } from '../machine/answers.js'
import type { Answer } from '../machine/model/executor.js'
import type { Program } from '../machine/model/graph.js'
import type { Run } from '../machine/model/run.js'
import { type Answers, reopen, resume, start } from '../machine/operations.js'
import { fail, type Fault } from '../value/fault.js'
import type { Json, JsonObject } from '../value/json.js'
import type { CaseOf, SessionAction } from './case.js'
import { runAnswer, unloadable } from './reports.js'

/** A run, and the definition that it belongs to. */
interface Session {
  readonly program: Program
  readonly run: Run
}

/** The host of one session. It keeps the cache, and what the report needs, from one action to the next. */
function createHost(dialect: DialectName): {
  readonly begin: (given: CaseOf<'session'>) => E.Either<Fault, Session>
  readonly act: (session: Session, action: SessionAction) => E.Either<Fault, Session>
  readonly report: (run: Run) => JsonObject
} {
  const tally = createTally()
  const options = { onEvent: tally.count }
  const answerAtOnce = instantHost()
  const timers: Json[] = []

  function loadProgram({ workflow, workflows }: { workflow?: Json; workflows?: JsonObject }): E.Either<Fault, Program> {
    const program = load(workflow, { dialect, workflows })
    if (E.isRight(program)) return program
    return fail(unloadable(program.left, dialect === 'native').error ?? 'WORKFLOW_INVALID', '')
  }

  /** The answers of the next delivery: the timers and cache requests if there are any, else the script's entries. */
  function nextAnswers({ program, run }: Session, dealer: ReturnType<typeof createAnswerQueue>): Answers {
    const instant = run.pending.flatMap((request): [string, Answer][] => {
      if (request.kind === 'timer') timers.push(request.payload['seconds'] ?? null)
      const answer = answerAtOnce(request)
      return answer ? [[request.id, answer]] : []
    })
    if (instant.length > 0) return Object.fromEntries(instant)
    const dealt = [...findAskers(program, run).values()].flatMap((asker): [string, Answer][] => {
      tally.note(asker.request)
      const answer = dealer.deal(asker)
      return answer ? [[asker.request.id, answer]] : []
    })
    return Object.fromEntries(dealt)
  }

  function playRounds({ program, run: first }: Session, entries: Json): E.Either<Fault, Run> {
    const script = decodeScript(entries)
    if (E.isLeft(script)) return script
    const dealer = createAnswerQueue(program, script.right)
    for (let run = first; ;) {
      const answers = nextAnswers({ program, run }, dealer)
      if (Object.keys(answers).length === 0) return E.right(run)
      const next = resume(program, run, answers, options)
      if (E.isLeft(next)) return next
      run = next.right
    }
  }

  const within = (program: Program, run: E.Either<Fault, Run>): E.Either<Fault, Session> =>
    E.isLeft(run) ? run : E.right({ program, run: run.right })

  function act(session: Session, action: SessionAction): E.Either<Fault, Session> {
    const { program, run } = session
    switch (action.do) {
      case 'rounds':
        return within(program, playRounds(session, action.answers ?? {}))
      case 'resume':
        return within(program, resume(program, run, action.answers as Answers, options))
      case 'save':
        return E.right({ program, run: JSON.parse(JSON.stringify(run)) as Run })
      case 'reopen':
        return within(program, reopen(program, run, options))
      case 'migrate':
        return E.flatMap(loadProgram(action), (changed) =>
          within(changed, migrate(changed, run, action.changes as Renames | undefined)),
        )
    }
  }

  return {
    begin: (given) =>
      E.flatMap(loadProgram(given), (program) =>
        within(program, start(program, given.input as object | undefined, options)),
      ),
    act,
    report: (run) => ({
      ...runAnswer(tally.sum(run, {})),
      pending: run.pending.map((request) => ({ ...request })),
      steps: run.steps,
      timers,
      ...(run.fault?.node !== undefined && { node: run.fault.node }),
    }),
  }
}

/** An action that is refused leaves the run as it was, and the session goes on. */
export function answerSession(given: CaseOf<'session'>, dialect: DialectName): JsonObject {
  const host = createHost(dialect)
  const first = host.begin(given)
  if (E.isLeft(first)) return runAnswer(refusal(first.left))
  let session = first.right
  const refusals: string[] = []
  for (const action of given.actions) {
    const next = host.act(session, action)
    if (E.isLeft(next)) refusals.push(next.left.code)
    else session = next.right
  }
  return { ...host.report(session.run), refusals }
}
