import { quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import { defineCommand, EXIT, JSON_FLAG, misuse } from '../command.js'
import { ADAPTER_FLAGS, withRuntime } from '../conformance/adapter.js'
import { type FiledCase, readCases, SHIPPED_SUITE } from '../conformance/cases.js'
import { jsonReport, junitReport, textReport } from '../conformance/report.js'
import { fullTopic, runCases, succeeded, tally } from '../conformance/results.js'
import { saveOver } from '../output/save.js'
import { say, sayJson } from '../output/terminal.js'

/** The cases that have one of the wanted names. A name that no case has is a slip, not an empty run. */
function having(
  cases: FiledCase[],
  what: string,
  wanted: readonly string[] | undefined,
  namesOf: (filed: FiledCase) => string[],
): FiledCase[] {
  if (!wanted) return cases
  const known = new Set(cases.flatMap(namesOf))
  for (const name of wanted)
    if (!known.has(name)) misuse(`No case has the ${what} ${quote(name)}.${suggest(name, known)}`)
  return cases.filter((filed) => namesOf(filed).some((name) => wanted.includes(name)))
}

export default defineCommand({
  operands: '[CASES…]',
  flags: {
    ...ADAPTER_FLAGS,
    dialect: { value: 'NAME', repeats: true, help: 'only the cases of this dialect' },
    topic: { value: 'NAME', repeats: true, help: "only this topic, which is a case file's name: loop, or native/loop" },
    case: { value: 'ID', repeats: true, help: 'only this case' },
    junit: { value: 'FILE', help: 'also write the results as JUnit XML' },
    ...JSON_FLAG,
  },
  async run(paths, flags) {
    let cases = await readCases(paths.length > 0 ? paths : [SHIPPED_SUITE])
    cases = having(cases, 'dialect', flags.dialect, (filed) => [filed.case.dialect])
    cases = having(cases, 'topic', flags.topic, (filed) => [filed.topic, fullTopic(filed)])
    cases = having(cases, 'id', flags.case, (filed) => [filed.case.id])
    const results = await withRuntime(flags, (runtime) => runCases(cases, runtime))
    if (!flags.json) say(textReport(results))
    if (flags.junit !== undefined) await saveOver(/<testsuite/, flags.junit, junitReport(results))
    if (flags.json) sayJson(jsonReport(results))
    return succeeded(tally(results)) ? EXIT.done : EXIT.failed
  },
})
