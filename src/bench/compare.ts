// Times one template in stepfold and in each engine that gives the same text.
import * as E from 'fp-ts/lib/Either.js'
import { orThrow } from '../api/result.js'
import { compileTemplate, findLanguage, render, type TemplateOptions } from '../api/template.js'
import { withUserFilters } from '../template/filters/user.js'
import type { Language } from '../template/language.js'
import { type Fault, messageOf } from '../value/fault.js'
import { quote } from '../value/json.js'
import { type Batch, race, repeating, type Summary } from './measure.js'
import type { Compile, Fill, Peer } from './peers.js'
import { type Helpers, translate } from './translate.js'

export interface Workload extends Pick<TemplateOptions, 'dialect' | 'filters'> {
  readonly source: string
  /** They are rendered in turn. */
  readonly states: readonly object[]
  /** Functions that the other engines call in place of stepfold's filters. */
  readonly plainFilters?: Helpers
}

export interface Entrant {
  readonly name: string
  readonly version?: string
  /** In the engine's own syntax. */
  readonly template: string
  readonly compile: Compile
}

export interface Skipped {
  readonly name: string
  readonly reason: string
}

export interface Lineup {
  readonly entrants: readonly Entrant[]
  readonly skipped: readonly Skipped[]
}

function enterStepfold(name: string, template: string, options: TemplateOptions): Entrant {
  function compile(text: string): Fill {
    const compiled = orThrow(compileTemplate(text, options))
    return (state) => orThrow(render(compiled, state))
  }
  return { name, template, compile }
}

function describeDifference(found: string, expected: string): string {
  let at = 0
  while (found[at] === expected[at]) at++
  const [theirs, ours] = [found, expected].map((text) => quote(text.slice(at, at + 20)))
  return `at character ${at + 1} it gives ${theirs} where stepfold gives ${ours}`
}

/** The engine's own way to test and print values is tried first, as it is the quicker. A `Left` says why none will do. */
function enterPeer(
  { name, version, syntax, open }: Peer,
  { source, states, plainFilters }: Workload,
  language: Language,
  expected: readonly string[],
): E.Either<string, Entrant> {
  function attempt(exact: boolean): E.Either<string, Entrant> {
    const translation = translate(language.parse(source), syntax, { language, plainFilters, exact })
    if (E.isLeft(translation)) return E.left(`it cannot express ${translation.left}`)
    const { text, helpers } = translation.right
    try {
      const compile = open(helpers)
      const fill = compile(text)
      const found = states.map((state) => fill(state))
      const at = found.findIndex((output, index) => output !== expected[index])
      if (at >= 0) return E.left(describeDifference(found[at] ?? '', expected[at] ?? ''))
      return E.right({ name, version, template: text, compile })
    } catch (thrown) {
      return E.left(`it fails with ${quote(messageOf(thrown))}`)
    }
  }
  const usual = attempt(false)
  const exact = E.isLeft(usual) ? attempt(true) : usual
  return E.isRight(exact) ? exact : usual
}

/** Who takes part. A `Left` is stepfold's own fault with the template or a state. */
export function lineUp(workload: Workload, peers: readonly Peer[]): E.Either<Fault, Lineup> {
  const { source, states, dialect, filters } = workload
  const compiled = compileTemplate(source, { dialect, filters })
  const expected = E.flatMap(compiled, (template) =>
    E.traverseArray((state: object) => render(template, state))(states),
  )
  if (E.isLeft(expected)) return expected
  const base = orThrow(findLanguage(dialect))
  const language = filters ? { ...base, filters: withUserFilters(base.filters, filters) } : base
  const entrants = [
    enterStepfold('stepfold', source, { dialect, filters }),
    enterStepfold('stepfold, codegen', source, { dialect, filters, codegen: true }),
  ]
  const skipped: Skipped[] = []
  for (const peer of peers) {
    const entrant = enterPeer(peer, workload, language, expected.right)
    if (E.isRight(entrant)) entrants.push(entrant.right)
    else skipped.push({ name: peer.name, reason: entrant.left })
  }
  return E.right({ entrants, skipped })
}

/** Counting a text's bytes joins its pieces, as sending it would. */
const rendering = (fill: Fill, states: readonly object[]): Batch =>
  repeating((index) => Buffer.byteLength(fill(states[index % states.length] ?? {})))

/** Microseconds to render a compiled template. */
export const timeWarm = (entrants: readonly Entrant[], states: readonly object[]): Promise<Record<string, Summary>> =>
  race(Object.fromEntries(entrants.map(({ name, template, compile }) => [name, rendering(compile(template), states)])))

/** Microseconds to parse a text and render it once. A number at its end makes each text one that no cache has seen. */
export function timeCold(entrants: readonly Entrant[], states: readonly object[]): Promise<Record<string, Summary>> {
  let serial = 0
  const toBatch = ({ template, compile }: Entrant): Batch =>
    rendering((state) => compile(`${template} ${serial++}`)(state), states)
  // Longer turns give a longer warm-up, which a large compiler needs.
  return race(Object.fromEntries(entrants.map((entrant) => [entrant.name, toBatch(entrant)])), {
    rounds: 7,
    roundMs: 25,
  })
}
