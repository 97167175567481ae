import { randomInt } from 'node:crypto'
import { fuzz, FUZZED_OPS, type FuzzResult } from '../../conformance/fuzz.js'
import { quote } from '../../value/json.js'
import { defineCommand, EXIT, JSON_FLAG, misuse } from '../command.js'
import { ADAPTER_FLAGS, withRuntime } from '../conformance/adapter.js'
import { explain } from '../conformance/diff.js'
import { saveOver } from '../output/save.js'
import { counted, indented, say, sayJson } from '../output/terminal.js'

/** Enough that an adapter works on while the next cases are generated. */
const CASES_AHEAD = 64

function readWhole(flag: string, written: string | undefined, least: number): number | undefined {
  if (written === undefined) return undefined
  const whole = /^-?\d+$/.test(written) ? Number(written) : NaN
  return Number.isSafeInteger(whole) && whole >= least
    ? whole
    : misuse(`${flag} takes a whole number${least > 0 ? ` from ${least}` : ''}; found ${quote(written)}.`)
}

function describeResult({ agreed, declined, disagreement }: FuzzResult, file: string | undefined): string {
  const counts = `${counted(agreed, 'case')} agreed${declined > 0 ? `, ${declined} declined` : ''}`
  if (!disagreement) return agreed > 0 ? `${counts}.` : `${counts}, so nothing was compared.`
  const advice = file === undefined ? 'Save that line as FILE (--cases FILE does), and' : `It is saved as ${file}, and`
  return [
    `${counts}, then one differed. ${disagreement.minimal ? 'Shrunk, it is:' : 'The runtime was too slow or too broken to shrink it fully:'}`,
    JSON.stringify(disagreement.case),
    indented(explain(disagreement)),
    `${advice} "stepfold test ${file ?? 'FILE'} --adapter CMD" runs it again.`,
  ].join('\n\n')
}

export default defineCommand({
  operands: '',
  flags: {
    ...ADAPTER_FLAGS,
    seed: { value: 'N', help: 'the seed of the cases (default: a fresh one, which is printed)' },
    runs: { value: 'N', help: 'how many cases to try (default: 1000)' },
    op: { value: 'NAME', repeats: true, help: `only this op: ${FUZZED_OPS.join(', ')}` },
    cases: { value: 'FILE', help: 'save the case that differs' },
    ...JSON_FLAG,
  },
  async run(_, flags) {
    const seed = readWhole('--seed', flags.seed, -Infinity) ?? randomInt(2 ** 31)
    const runs = readWhole('--runs', flags.runs, 1)
    const result = await withRuntime(flags, (runtime) => {
      if (!flags.json) say(`Seed ${seed}.`)
      return fuzz(runtime, { seed, runs, ops: flags.op, ahead: CASES_AHEAD })
    })
    const { agreed, declined, disagreement } = result
    const success = agreed > 0 && !disagreement
    if (!flags.json) say(describeResult(result, flags.cases))
    if (disagreement && flags.cases !== undefined)
      await saveOver(/"op"/, flags.cases, `${JSON.stringify(disagreement.case)}\n`)
    if (flags.json) sayJson({ success, seed, agreed, declined, ...disagreement })
    return success ? EXIT.done : EXIT.failed
  },
})
