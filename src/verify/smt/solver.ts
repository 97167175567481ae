// Puts questions to any solver that speaks SMT-LIB.
import type { Expr, Preference } from './expression.js'
import { type Model, parseOutput, type SExpression, show } from './model.js'
import { createScript, type Script } from './script.js'

/** One solver context, which remembers the commands that it has run. */
export interface SolverSession {
  /** Gives what the commands print, or `undefined` as soon as `signal` aborts. The session is then only closed. */
  readonly run: (commands: string, signal: AbortSignal) => Promise<string | undefined>
  readonly close: () => void
}

export type OpenSolver = () => Promise<SolverSession>

export type Outcome =
  | { readonly status: 'sat'; readonly model: Model }
  /** `core` is a part of the assumptions that cannot hold together. */
  | { readonly status: 'unsat'; readonly core: ReadonlySet<Expr> }
  /** `gaveUp` is the solver's reason, unless the time ran out. */
  | { readonly status: 'unknown'; readonly gaveUp?: string }

export interface Solver {
  readonly script: Script
  /** Whether the assumptions can hold together. A model has values for `observed`, and for all unknowns. */
  readonly check: (assumptions: readonly Expr[], observed: readonly Expr[], signal: AbortSignal) => Promise<Outcome>
  readonly close: () => void
}

const isUnknown = ({ kind, name }: Expr): boolean => kind === 'variable' || kind === 'function' || name === 'number-of'

const isNonlinear = ({ name, args }: Expr): boolean =>
  (name === '*' || name === '/') && args.slice(name === '/' ? 1 : 0).every(({ kind }) => kind !== 'literal')

/** Z3's older arithmetic is several times quicker on long sums, but slower on loops and weak on products. */
const chooseArithmetic = ({ expressions }: Script, hasLoops: boolean): string =>
  `(set-option :smt.arith.solver ${hasLoops || expressions.some(isNonlinear) ? 6 : 2})`

export function createSolver(open: OpenSolver, hasLoops = false): Solver {
  const script = createScript()
  let session: SolverSession | undefined
  let sent = 0
  let arithmetic = ''

  function close(): void {
    session?.close()
    session = undefined
    sent = 0
  }

  async function run(command: string, signal: AbortSignal): Promise<SExpression[] | undefined> {
    const chosen = chooseArithmetic(script, hasLoops)
    if (chosen !== arithmetic) close()
    arithmetic = chosen
    session ??= await open()
    const commands = [sent === 0 ? arithmetic : '', ...script.commands.slice(sent), command].join('\n')
    sent = script.commands.length
    const output = await session.run(commands, signal)
    return output === undefined ? undefined : parseOutput(output)
  }

  async function check(assumptions: readonly Expr[], observed: readonly Expr[], signal: AbortSignal): Promise<Outcome> {
    const names = assumptions.map(script.name)
    for (const expr of observed) script.write(expr)
    const expressions = script.expressions.filter(isUnknown)
    const asked = [...assumptions, ...observed, ...expressions, ...expressions.flatMap(({ args }) => args)]
    const texts = [...new Set(asked.map(script.write))]
    // A round trip costs more than a question that does not apply, which only prints an error.
    const questions = `(get-info :reason-unknown)(get-unsat-core)(get-value (${texts.join(' ')}))`
    const output = await run(`(check-sat-assuming (${names.join(' ')}))${questions}`, signal)
    // An error in the script comes before the verdict, so no verdict is trusted after one.
    const [verdict, reason, core, pairs] = output ?? []
    if (verdict === 'unsat') {
      const inCore = new Set(core)
      return { status: 'unsat', core: new Set(assumptions.filter((_, at) => inCore.has(names[at] ?? ''))) }
    }
    if (verdict === 'sat' && pairs?.length === texts.length && pairs[0] !== 'error') {
      const values = new Map(texts.map((text, at) => [text, pairs[at]?.[1]]))
      return { status: 'sat', model: { expressions, valueOf: (expr) => values.get(script.write(expr)) } }
    }
    close()
    return {
      status: 'unknown',
      gaveUp: output && show((verdict === 'unknown' ? reason?.[1] : (pairs ?? verdict)) ?? ''),
    }
  }

  return { script, check, close }
}

/**
 * A model of `goal` that meets as many of the preferences as it can. Those that stand in its way are added to
 * `dropped`, the lowest ranks first.
 */
export async function findPreferred(
  { check }: Solver,
  goal: Expr,
  preferences: readonly Preference[],
  observed: readonly Expr[],
  dropped: Set<Preference>,
  signal: AbortSignal,
): Promise<Model | undefined> {
  for (;;) {
    const kept = preferences.filter((preference) => !dropped.has(preference))
    const outcome = await check([goal, ...kept.map(({ holds }) => holds)], observed, signal)
    if (outcome.status !== 'unsat') return outcome.status === 'sat' ? outcome.model : undefined
    const conflicting = kept.filter(({ holds }) => outcome.core.has(holds))
    if (conflicting.length === 0) return undefined
    const lowest = conflicting.reduce((least, { rank }) => Math.min(least, rank), Infinity)
    const candidates = conflicting.filter(({ rank }) => rank === lowest)
    // Dropping one would do, but a large conflict would then take as many more questions.
    for (const preference of candidates.slice(0, Math.ceil(candidates.length / 2))) dropped.add(preference)
  }
}
