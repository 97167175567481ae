// What a node's settings are compiled against. It gathers the node's facts on the way.
import * as E from 'fp-ts/lib/Either.js'
import type { Facts, ReadFact, Term, TestFact, WriteFact } from '../../../analysis/facts.js'
import { lookupsIn } from '../../../analysis/terms.js'
import { createReaders } from '../../../nodes/compile/compile-settings.js'
import type { Evaluate, Reader, ReadOptions } from '../../../nodes/define.js'
import type { Write } from '../../../state/commit.js'
import type { Field, State } from '../../../state/field.js'
import { parseTree } from '../../../template/tree.js'
import * as C from '../../../value/codec.js'
import type { DocumentPath, Span } from '../../../value/finding.js'
import { type Json, type JsonObject, type MaybeJson, quote } from '../../../value/json.js'
import { suggest } from '../../../value/suggest.js'
import { coerce, type Fields, isFloat, view } from '../fields.js'
import { language } from '../language.js'
import { repeated, type Vertex } from '../layout.js'
import { createMemberReader, type Members } from '../lenient-decode.js'
import type { Report } from '../report.js'
import { findTemplateWarnings } from '../template-warnings.js'
import { withoutFloats } from '../values.js'

/** What all the nodes of a workflow are lowered in. */
export interface LoweringContext {
  readonly fields: Fields
  /** The functions that a Tool may call. */
  readonly functions: readonly string[]
  readonly report: Report
}

/** Each `key` is a place inside the node's `data`. The members are those of `data`. */
export interface Context extends Members, Omit<LoweringContext, 'report'> {
  readonly vertex: Vertex
  readonly membersAt: (object: JsonObject, key: DocumentPath) => Members
  readonly place: (key: DocumentPath) => DocumentPath
  readonly refuse: (message: string, key: DocumentPath) => void
  readonly warn: (code: string, message: string, key: DocumentPath) => void
  readonly text: (source: string, key: DocumentPath, options?: Pick<ReadOptions, 'insert'>) => Reader<string>
  readonly value: (source: Json, key: DocumentPath) => Reader<Json>
  /** One field by its name, which need not be declared. */
  readonly field: (name: string, key: DocumentPath, options?: Pick<ReadOptions, 'optional'>) => Reader<MaybeJson>
  /** All that the node sees. */
  readonly seen: Evaluate<JsonObject>
  /** Whether `input_fields` narrows that. */
  readonly narrowed: boolean
  /** The field of this name. It is a finding if there is none, unless no field at all is declared. */
  readonly declared: (name: string, key: DocumentPath) => Field | undefined
  /** Declares a write, and gives the function that makes it. */
  readonly writer: (name: string | undefined, key: DocumentPath, term: Term) => (value: Json) => Write[]
  readonly tests: (test: TestFact) => void
  readonly facts: () => Facts
}

export function createContext(vertex: Vertex, { fields, functions, report }: LoweringContext): Context {
  const { type, workflow } = vertex
  const reads: ReadFact[] = []
  const writes: WriteFact[] = []
  const tests: TestFact[] = []
  const place = (key: DocumentPath): DocumentPath => [...vertex.at, 'data', ...key]
  const reportAt = (code: string, message: string, at: DocumentPath, span?: Span, severity?: 'warning'): void =>
    report(code, message, { ...vertex, at }, { span, severity })
  const refuse = (message: string, key: DocumentPath): void => reportAt('NODE_INVALID', message, place(key))
  const membersAt = (object: JsonObject, outer: DocumentPath): Members =>
    createMemberReader(object, (message, key) => refuse(message, [...outer, ...key]))
  const unknown = (name: string, key: DocumentPath): void =>
    reportAt('FIELD_UNKNOWN', `The state has no field ${quote(name)}.${suggest(name, fields.keys())}`, place(key))
  const members = membersAt(vertex.data, [])

  const listed = members.optional('input_fields', C.list(C.name)) ?? []
  listed.forEach((name, index) => fields.has(name) || unknown(name, ['input_fields', index]))
  for (const name of repeated(listed, (name) => name)) refuse(`${quote(name)} is listed twice.`, ['input_fields'])
  const only = listed.length > 0 ? new Set(listed) : undefined
  const sees = (name: string): boolean => fields.has(name) && (only?.has(name) ?? true)

  function onRead(read: ReadFact): void {
    const name = read.path[0]?.key ?? ''
    if (sees(name)) reads.push({ ...read, optional: read.optional || fields.get(name)?.reducer !== 'replace' })
    else if (fields.has(name)) {
      const message = `${quote(name)} is always empty here. Add it to the node's "input_fields".`
      reportAt('FIELD_UNKNOWN', message, read.at, read.span, 'warning')
    }
  }

  const scope = { language, provided: new Map(), at: place([]), report: reportAt, onRead }
  const readers = createReaders({ ...scope, schema: { fields, open: fields.size === 0 } })

  /** Gives a reader only the fields that it names, as the node sees them. */
  function viewing<A>(read: Reader<A>, finish?: (value: A) => A): Reader<A> {
    const names = [...new Set(lookupsIn(read.term).map(({ path }) => path[0]?.key ?? ''))].filter(sees)
    const plain = names.some((name) => isFloat(fields.get(name))) ? finish : undefined
    const evaluate: Evaluate<A> = (snapshot) => {
      const value = read({ ...snapshot, state: view(fields, names, snapshot.state) })
      return plain ? E.map(plain)(value) : value
    }
    return Object.assign(evaluate, { term: read.term })
  }

  const warnOfTemplates = (source: Json, key: DocumentPath): void =>
    void parseTree(source, place(key), (text, at) => {
      for (const { message, start, end } of findTemplateWarnings(text, fields))
        reportAt('TEMPLATE_REF_INVALID', message, at, { start, end }, 'warning')
      return []
    })

  const declared: Context['declared'] = (name, key) =>
    fields.has(name) || fields.size === 0 ? fields.get(name) : void unknown(name, key)

  return {
    ...members,
    vertex,
    fields,
    functions,
    membersAt,
    place,
    refuse,
    declared,
    narrowed: only !== undefined,
    warn: (code, message, key) => reportAt(code, message, place(key), undefined, 'warning'),
    text(source, key, options) {
      warnOfTemplates(source, key)
      return viewing(readers.text(source, key, options))
    },
    value(source, key) {
      warnOfTemplates(source, key)
      return viewing(readers.value(source, key), withoutFloats)
    },
    field: (name, key, options) =>
      viewing(createReaders({ ...scope, schema: { fields, open: true } }).field(name, key, options)),
    seen: ({ state }) => E.right(withoutFloats(view(fields, only ?? fields.keys(), state)) as State),
    writer(name, key, term) {
      if (name === undefined) return () => []
      const field = declared(name, key)
      if (fields.size === 0) {
        const message = `The workflow declares no fields, so nothing is written to ${quote(name)}. Add it to "state".`
        reportAt('FIELD_UNKNOWN', message, place(key), undefined, 'warning')
      }
      writes.push({ key: name, term, at: place(key) })
      return (value) => (field ? [{ key: name, value: coerce(field.reducer, value) }] : [])
    },
    tests: (test) => void tests.push(test),
    facts: () => ({ type, at: vertex.at, workflow, reads, writes, tests, waits: type === 'join' }),
  }
}
