import { existsSync } from 'node:fs'
import * as E from 'fp-ts/lib/Either.js'
import { drawChart } from '../../bench/chart.js'
import { lineUp, type Skipped, timeCold, timeWarm } from '../../bench/compare.js'
import type { Summary } from '../../bench/measure.js'
import { findPeers } from '../../bench/peers.js'
import { formatFigure, formatSummary, formatTable } from '../../bench/table.js'
import { copyState } from '../../machine/operations.js'
import type { Fault } from '../../value/fault.js'
import { quote } from '../../value/json.js'
import { defineCommand, EXIT, JSON_FLAG, misuse } from '../command.js'
import { readText } from '../input/files.js'
import { INPUT_FLAGS, readInput } from '../input/run-input.js'
import { withUserCode } from '../input/user-code.js'
import { CONFIG_FLAG, DIALECT_FLAG, readConfig, readDialect } from '../input/workflow.js'
import { saveOver } from '../output/save.js'
import { printError, say, sayJson } from '../output/terminal.js'

interface Results {
  /** Times are in microseconds. stepfold is first. */
  readonly engines: readonly { name: string; version?: string; template: string; warm: Summary; cold: Summary }[]
  readonly skipped: readonly Skipped[]
  readonly missing: readonly string[]
}

function formatResults({ engines, skipped, missing }: Results): string {
  const rows = engines.map((engine) => [
    `${engine.name} ${engine.version ?? ''}`.trim(),
    ...(['warm', 'cold'] as const).flatMap((kind) => [
      formatSummary(engine[kind]),
      `${formatFigure(engine[kind].median / (engines[0] ?? engine)[kind].median)}×`,
    ]),
  ])
  return [
    formatTable(['engine', 'warm, µs', 'over stepfold', 'cold, µs', 'over stepfold'], rows),
    '',
    'Warm: render a compiled template. Cold: parse it and render it once. Medians; less is quicker.',
    ...skipped.map(({ name, reason }) => `${name} is skipped: ${reason}.`),
    ...(missing.length > 0 ? [`To compare with more engines: npm install --save-dev ${missing.join(' ')}`] : []),
  ].join('\n')
}

function reportFault({ code, message }: Fault, json: boolean | undefined): number {
  if (json) sayJson({ error: code, message })
  else printError(`${code}: ${message}`)
  return EXIT.failed
}

async function readTemplate(operand: string | undefined, file: string | undefined): Promise<string> {
  if (file === undefined && operand && !operand.includes('{{') && existsSync(operand))
    misuse(`TEMPLATE is the template's text. For a file, write --file ${operand}.`)
  if (file === undefined) return operand ?? misuse('TEMPLATE is missing. Give its text, or --file FILE.')
  return operand === undefined ? readText(file) : misuse('Give TEMPLATE or --file, not both.')
}

export default defineCommand({
  operands: '[TEMPLATE]',
  flags: {
    file: { value: 'FILE', help: 'read the template from a file' },
    ...INPUT_FLAGS,
    chart: { value: 'FILE', help: 'write a chart, as SVG' },
    ...DIALECT_FLAG,
    ...CONFIG_FLAG,
    ...JSON_FLAG,
  },
  run: ([operand], flags) =>
    withUserCode(flags, async () => {
      const source = await readTemplate(operand, flags.file)
      const config = await readConfig(flags.config)
      const dialect = readDialect(flags.dialect) ?? config.dialect ?? 'native'
      const state = copyState(await readInput(flags, dialect === 'native'), 'The input')
      if (E.isLeft(state)) return () => reportFault(state.left, flags.json)
      // stepfold prints a large frozen value only once. A copy that is not frozen gives it no such advantage.
      const states = [structuredClone(state.right)]
      const { peers, missing } = findPeers(process.cwd())
      const lineup = lineUp({ source, states, dialect, filters: config.filters }, peers)
      if (E.isLeft(lineup)) return () => reportFault(lineup.left, flags.json)

      const { entrants, skipped } = lineup.right
      const [warm, cold] = [await timeWarm(entrants, states), await timeCold(entrants, states)]
      const engines = entrants.flatMap(({ name, version, template }) =>
        warm[name] && cold[name]
          ? [{ name, ...(version && { version }), template, warm: warm[name], cold: cold[name] }]
          : [],
      )
      const panels = [
        { title: 'Warm: render (µs)', times: warm },
        { title: 'Cold: parse and render (µs)', times: cold },
      ]
      if (flags.chart !== undefined)
        await saveOver(/<svg/, flags.chart, drawChart(`Median times of ${quote(source)}`, [panels]))
      return () => {
        if (flags.json) sayJson({ engines, skipped, missing })
        else say(formatResults({ engines, skipped, missing }))
        return EXIT.done
      }
    }),
})
