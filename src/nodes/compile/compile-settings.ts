// Compiles a node's settings into readers of a snapshot, checking each reference on the way.
import * as E from 'fp-ts/lib/Either.js'
import type { ReadFact, Term } from '../../analysis/facts.js'
import { lookupsIn, readsIn } from '../../analysis/terms.js'
import type { Snapshot } from '../../machine/model/executor.js'
import { fieldOf, type Schema } from '../../state/field.js'
import { writableKeys } from '../../state/input.js'
import {
  type Compiled,
  type CompileOptions,
  compileReference,
  compileText,
  compileTree,
  NO_LOCALS,
} from '../../template/compile.js'
import type { Language } from '../../template/language.js'
import { parsePath } from '../../template/parse.js'
import { findProblems, findReads } from '../../template/problems.js'
import { type Part, type Reference, rootName } from '../../template/syntax.js'
import { parseTree } from '../../template/tree.js'
import type { DocumentPath, Span } from '../../value/finding.js'
import { type Json, type MaybeJson, quote } from '../../value/json.js'
import { checkSize, measurePrinted } from '../../value/measure.js'
import { suggest } from '../../value/suggest.js'
import type { Reader, Readers, ReadOptions } from '../define.js'
import { shortenTo } from './budgets.js'
import { textTerm, toLookup, treeTerm, UNKNOWN } from './terms.js'

/** What a node's settings are compiled against. */
export interface Scope {
  readonly language: Language
  readonly schema: Schema
  /** Names that can be read anywhere, and that the state does not hold. */
  readonly provided: ReadonlyMap<string, (snapshot: Snapshot) => Json>
  /** Where the node is in its document. */
  readonly at: DocumentPath
  readonly report: (code: string, message: string, at: DocumentPath, span?: Span) => void
  readonly onRead?: (read: ReadFact) => void
}

/** Braces are the likeliest mistake in a path, as most other settings need them. */
function parsePathSetting(source: string): Part {
  const part = parsePath(source)
  if (part.kind !== 'broken' || !source.includes('{{')) return part
  return {
    ...part,
    problem: { ...part.problem, message: `${part.problem.message} Write a path without "{{" and "}}".` },
  }
}

/** Showing a finding takes a search through its text, so one text has no more than these of a kind. */
const MOST_IN_TEXT = 50

export function createReaders({ language, schema, provided, at: base, report, onRead }: Scope): Readers {
  const toCompileOptions = ({ locals = [], budgets, insert }: ReadOptions): CompileOptions => ({
    language,
    locals: new Set([...provided.keys(), ...locals]),
    shorten: shortenTo(budgets),
    insert,
  })

  const isUnknown = (key: string, { locals }: CompileOptions): boolean => !locals?.has(key) && !fieldOf(schema, key)

  function reportUnknown(key: string, code: string, at: DocumentPath, { locals }: CompileOptions, span?: Span): void {
    const known = function* (): Iterable<string> {
      yield* [...(locals ?? [])].filter((name) => key.startsWith('_') || !provided.has(name))
      yield* writableKeys(schema)
    }
    report(code, `The state has no field ${quote(key)}.${suggest(key, known())}`, at, span)
  }

  function checked<P extends readonly Part[]>(parts: P, at: DocumentPath, compileOptions: CompileOptions): P {
    for (const { message, start, end } of findProblems(parts, language.filters).slice(0, MOST_IN_TEXT))
      report('TEMPLATE_REF_INVALID', message, at, { start, end })
    const unknown = findReads(parts, language.filters).filter((read) => isUnknown(rootName(read), compileOptions))
    for (const { path, start, end } of unknown.slice(0, MOST_IN_TEXT))
      reportUnknown(path[0]?.key ?? '', 'TEMPLATE_REF_INVALID', at, compileOptions, { start, end })
    return parts
  }

  /** A value that is `kept` goes into the run, so it is frozen and held to the size limit. */
  function reader<A extends MaybeJson>(
    compiled: Compiled<A>,
    term: Term,
    options: ReadOptions,
    kept?: DocumentPath,
  ): Reader<A> {
    const lookups = lookupsIn(term)
    for (const read of readsIn(term)) onRead?.(options.optional ? { ...read, optional: true } : read)
    const wanted = [...provided].filter(([name]) => lookups.some(({ path }) => path[0]?.key === name))
    const name = kept?.join('.')
    const evaluate = (snapshot: Snapshot, locals = NO_LOCALS): ReturnType<Reader<A>> => {
      const scope =
        wanted.length === 0
          ? locals
          : { ...Object.fromEntries(wanted.map(([key, get]) => [key, get(snapshot)])), ...locals }
      const value = compiled(snapshot.state, scope)
      if (name === undefined || E.isLeft(value)) return value
      const checked = checkSize(value.right ?? null, snapshot.limits.max_value_size, name)
      return E.isLeft(checked) ? checked : value
    }
    if (term.kind !== 'constant') return Object.assign(evaluate, { term })
    // A constant is evaluated and measured once.
    const [constant, { size }] = [compiled(NO_LOCALS), measurePrinted(term.value)]
    return Object.assign(
      (snapshot: Snapshot) => (size <= snapshot.limits.max_value_size ? constant : evaluate(snapshot)),
      { term },
    )
  }

  const referenceReader = (
    reference: Reference,
    at: DocumentPath,
    compileOptions: CompileOptions,
    options: ReadOptions,
  ): Reader<MaybeJson> =>
    reader(compileReference(reference, compileOptions), toLookup(reference, at, compileOptions), options)

  return {
    text(source, inNode, options = {}) {
      const [at, compileOptions] = [[...base, ...inNode], toCompileOptions(options)]
      const parts = checked(language.parse(source), at, compileOptions)
      return reader(compileText(parts, compileOptions), textTerm(parts, at, compileOptions), options, inNode)
    },
    value(source, inNode, options = {}) {
      const compileOptions = toCompileOptions(options)
      const tree = parseTree(source, [...base, ...inNode], (text, at) =>
        checked(language.parse(text), at, compileOptions),
      )
      return reader(compileTree(tree, compileOptions), treeTerm(tree, compileOptions), options, inNode)
    },
    path(source, inNode, options = {}) {
      const [at, compileOptions] = [[...base, ...inNode], toCompileOptions(options)]
      const [part] = checked([parsePathSetting(source)] as const, at, compileOptions)
      return part.kind === 'reference'
        ? referenceReader(part, at, compileOptions, options)
        : reader(() => E.right(undefined), UNKNOWN, options)
    },
    field(key, inNode, options = {}) {
      const [at, compileOptions] = [[...base, ...inNode], toCompileOptions(options)]
      if (isUnknown(key, compileOptions)) reportUnknown(key, 'FIELD_UNKNOWN', at, compileOptions)
      return referenceReader(
        { kind: 'reference', path: [{ key }], filters: [], start: 0, end: key.length },
        at,
        compileOptions,
        options,
      )
    },
  }
}
