// Reading a document's invariants: spec/invariants.md, INV-1 to INV-5.
import * as E from 'fp-ts/lib/Either.js'
import type { TestFact } from '../../analysis/facts.js'
import type { Invariant } from '../../machine/model/graph.js'
import { createReaders } from '../../nodes/compile/compile-settings.js'
import type { Evaluate } from '../../nodes/define.js'
import { compileTest, type RuleContext, Test } from '../../nodes/types/branch.js'
import type { Schema } from '../../state/field.js'
import type { Language } from '../../template/language.js'
import * as C from '../../value/codec.js'
import type { DocumentPath } from '../../value/finding.js'
import { isList, type MaybeJson, quote } from '../../value/json.js'
import { printJson } from '../../value/print.js'
import { suggest } from '../../value/suggest.js'
import { Invariant as Written } from './document.js'
import { providedTo } from './fields.js'
import type { Report } from './report.js'

/** What invariants are compiled against. `at` is the place of their list. */
export interface InvariantScope {
  readonly schema: Schema
  readonly language: Language
  readonly nodeIds: ReadonlySet<string>
  readonly at: DocumentPath
}

function findMistake(written: C.TypeOf<typeof Written>, nodeIds: ReadonlySet<string>): [string, string] | undefined {
  const { before, at_end, max_visits } = written
  if (before !== undefined && !nodeIds.has(before))
    return ['before', `There is no node ${quote(before)}.${suggest(before, nodeIds)}`]
  if (before !== undefined && at_end) return ['at_end', 'Give "before" or "at_end", not both.']
  if (max_visits === undefined) {
    const hasTest = ['state_key', 'operator', 'value', 'rules'].some((key) => key in written)
    return hasTest ? undefined : ['id', 'The invariant has no test: give "state_key", "rules" or "max_visits".']
  }
  if (before === undefined) return ['max_visits', '"max_visits" needs "before", the node whose visits are counted.']
  const stray = Object.keys(Test.optional).find((key) => key in written)
  return stray === undefined ? undefined : [stray, 'Give a test or "max_visits", not both. Write two invariants.']
}

const LONGEST_SHOWN = 100

function show(value: MaybeJson): string {
  const text = value === undefined ? 'missing' : printJson(value)
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text
}

function compileInvariant(written: C.TypeOf<typeof Written>, scope: InvariantScope, report: Report): Invariant {
  const { id, before, at_end: atEnd, max_visits: maxVisits, logic = 'all' } = written
  const tests: TestFact[] = []
  const shown = new Map<string, Evaluate<MaybeJson>>()
  const readers = createReaders({
    ...scope,
    provided: providedTo(before ?? null),
    report: (code, message, at, span) => report(code, message, at, { span }),
  })
  const noting = <R extends Evaluate<MaybeJson>>(source: MaybeJson, read: R): R => {
    if (source !== undefined) shown.set(typeof source === 'string' ? source : printJson(source), read)
    return read
  }
  const context: RuleContext = {
    path: (source, ...rest) => noting(source, readers.path(source, ...rest)),
    value(source, ...rest) {
      const read = readers.value(source, ...rest)
      return noting(read.term.kind === 'constant' ? undefined : source, read)
    },
    tests: (test) => void tests.push({ ...test, at: [...scope.at, ...test.at] }),
    report: (_, message, at) => report('WORKFLOW_INVALID', message, [...scope.at, ...at]),
  }
  const holds = maxVisits === undefined ? compileTest(written, context) : undefined
  const test: Invariant['test'] = (snapshot) => {
    const result = holds?.(snapshot) ?? E.right(true)
    if (E.isLeft(result)) return result
    if (result.right) return E.right(undefined)
    const values = [...shown].map(
      ([source, read]) => `${source} is ${E.match(() => 'unreadable', show)(read(snapshot))}`,
    )
    return E.right(values.join(', ') || 'it has no rule that could hold')
  }
  return { id, before, atEnd, maxVisits, logic, tests, test }
}

/** Those that are well formed. The others are reported. */
export function compileInvariants(list: MaybeJson, scope: InvariantScope, report: Report): Invariant[] {
  const ids = new Set<string>()
  return (isList(list) ? list : []).flatMap((written, index) => {
    const at = [...scope.at, index]
    const decoded = C.decode(Written, written)
    if (E.isLeft(decoded)) {
      for (const { path, message } of decoded.left) report('WORKFLOW_INVALID', message, [...at, ...path])
      return []
    }
    const { id } = decoded.right
    if (ids.has(id)) report('DUPLICATE_ID', `Two invariants have the id ${quote(id)}. Rename one.`, [...at, 'id'])
    ids.add(id)
    const mistake = findMistake(decoded.right, scope.nodeIds)
    if (mistake) report('WORKFLOW_INVALID', mistake[1], [...at, mistake[0]])
    return mistake ? [] : [compileInvariant(decoded.right, { ...scope, at }, report)]
  })
}
