// The results of `stepfold test`, for a person, as JSON and as JUnit XML.
import { isList } from '../../value/json.js'
import { counted, indented, escapeControls, named } from '../output/terminal.js'
import { explain } from './diff.js'
import { byTopic, type Result, succeeded, type Tally, tally } from './results.js'

/** The others of a topic are listed by id alone: they usually have the same cause. */
const MOST_EXPLAINED = 10

function summary({ passed, failed, declined, unasked }: Tally): string {
  const others = Object.entries({ failed, declined, 'not run': unasked }).filter(([, count]) => count > 0)
  return [`${passed} passed`, ...others.map(([word, count]) => `${count} ${word}`)].join(', ')
}

function failures(results: readonly Result[]): string[] {
  const failed = results.flatMap(({ verdict, ...filed }) => (verdict.kind === 'failed' ? [{ ...filed, verdict }] : []))
  const explained = failed.slice(0, MOST_EXPLAINED).map(({ case: { id, laws }, file, line, verdict }) => {
    const rules = isList(laws) && laws.length > 0 ? ` (${(laws as string[]).join(', ')})` : ''
    return `FAIL ${named(id)}${rules}\n  ${file}:${line}\n${indented(explain(verdict))}\n`
  })
  const rest = failed.slice(MOST_EXPLAINED).map(({ case: { id } }) => named(id))
  return rest.length === 0 ? explained : [...explained, `Also failed (--case ID shows one): ${rest.join(' ')}\n`]
}

export function textReport(results: readonly Result[]): string {
  const topics = byTopic(results)
  const width = Math.max(...topics.map(([name]) => name.length))
  const total = tally(results)
  const reasons = new Set(results.flatMap(({ verdict }) => (verdict.kind === 'unasked' ? [verdict.reason] : [])))
  return [
    ...topics.flatMap(([, some]) => failures(some)),
    ...topics.map(([name, some]) => `${name.padEnd(width)}  ${summary(tally(some))}`),
    '',
    ...[...reasons].map((reason) => `Cases were not run because ${reason}.`),
    `${counted(results.length, 'case')}: ${summary(total)}.`,
    ...(total.declined === results.length ? ['Every case was declined, so nothing was tested.'] : []),
  ].join('\n')
}

export const jsonReport = (results: readonly Result[]): object => ({
  success: succeeded(tally(results)),
  total: results.length,
  ...tally(results),
  topics: byTopic(results).map(([topic, some]) => ({ topic, ...tally(some) })),
  cases: byTopic(results).flatMap(([topic, some]) =>
    some.map(({ case: { id }, file, line, verdict: { kind, ...details } }) => ({
      id,
      topic,
      verdict: kind,
      ...(kind === 'failed' && { file, line }),
      ...details,
    })),
  ),
})

/** XML 1.0 cannot hold control characters, lone surrogates, U+FFFE or U+FFFF, even escaped. */
const xml = (text: string): string =>
  escapeControls(text.toWellFormed())
    .replace(/[\ufffe\uffff]/g, '\ufffd')
    .replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`)

function testcase(topic: string, { case: { id }, file, line, verdict }: Result): string {
  const head = `    <testcase classname="${xml(topic)}" name="${xml(id)}" file="${xml(file)}" line="${line}"`
  const holding = (inside: string): string => `${head}>${inside}</testcase>`
  switch (verdict.kind) {
    case 'passed':
      return `${head}/>`
    case 'declined':
      return holding('<skipped message="declined"/>')
    case 'unasked':
      return holding(`<error message="${xml(`Not run: ${verdict.reason}.`)}"/>`)
    case 'failed':
      return holding(
        `<failure message="${verdict.trouble ? 'no answer' : 'wrong answer'}">${xml(explain(verdict))}</failure>`,
      )
  }
}

export function junitReport(results: readonly Result[]): string {
  const counts = (some: readonly Result[]): string => {
    const { failed, unasked, declined } = tally(some)
    return `tests="${some.length}" failures="${failed}" errors="${unasked}" skipped="${declined}"`
  }
  const suites = byTopic(results).flatMap(([topic, some]) => [
    `  <testsuite name="${xml(topic)}" ${counts(some)}>`,
    ...some.map((result) => testcase(topic, result)),
    '  </testsuite>',
  ])
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="stepfold" ${counts(results)}>`,
    ...suites,
    '</testsuites>',
    '',
  ].join('\n')
}
