// Combines the results of several whole runs, and writes them as tables and a chart.
import { drawChart, formatFigure, formatTable, summary } from './measure.js'

const medianOf = (values) => summary(values).median
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))

function combineTarget(samples) {
  const { work, unit = '×', atLeast, atMost, everyRun, milliseconds } = samples[0]
  const values = samples.map(({ value }) => value)
  const value = medianOf(values)
  const meets = (one) => (atLeast === undefined ? one <= atMost : one >= atLeast)
  return {
    work,
    value,
    values,
    unit,
    milliseconds: milliseconds && medianOf(samples.map((sample) => sample.milliseconds)),
    target: `${atLeast === undefined ? `≤ ${atMost}` : `≥ ${atLeast}`}${unit}${everyRun ? ' on every run' : ''}`,
    met: everyRun ? values.every(meets) : meets(value),
  }
}

/** One section's results, each figure the median of its runs. */
export const combineRuns = (runs) => ({
  tables: mapValues(runs[0].tables, (table, title) =>
    mapValues(table, (times, work) =>
      mapValues(times, (_, name) => ({ median: medianOf(runs.map((run) => run.tables[title][work][name].median)) })),
    ),
  ),
  targets: runs[0].targets.map((_, index) => combineTarget(runs.map(({ targets }) => targets[index]))),
})

/** Tables of the same title become one. */
export function combineSections(sections) {
  const tables = {}
  for (const section of sections)
    for (const [title, table] of Object.entries(section.tables)) tables[title] = { ...tables[title], ...table }
  return { tables, targets: sections.flatMap(({ targets }) => targets) }
}

function formatTimes([title, table]) {
  const names = [...new Set(Object.values(table).flatMap(Object.keys))]
  const formatRow = (name) =>
    Object.values(table).map((times) => (times[name] ? formatFigure(times[name].median) : '–'))
  return formatTable(
    [title, ...Object.keys(table)],
    names.map((name) => [name, ...formatRow(name)]),
  )
}

const formatTarget = ({ work, value, values, unit, milliseconds, target, met }) => [
  work,
  formatFigure(value) + unit,
  `${formatFigure(Math.min(...values))} to ${formatFigure(Math.max(...values))}`,
  milliseconds ? formatFigure(milliseconds) : '',
  target,
  met ? 'met' : 'MISSED',
]

export const formatReport = ({ machine, tables, targets, failures }) =>
  [
    machine,
    ...Object.entries(tables).map(formatTimes),
    formatTable(['', 'median', 'range', 'ms', 'target', ''], targets.map(formatTarget)),
    ...failures.map(({ section, reason }) => `The section ${section} FAILED: ${reason}.`),
  ].join('\n\n')

const PANELS_IN_ROW = 3

export function drawReport({ tables }) {
  const panels = Object.entries(tables).flatMap(([title, table]) =>
    Object.entries(table).map(([work, times]) => ({ title: `${work} (${title})`, times })),
  )
  const rows = Array.from({ length: Math.ceil(panels.length / PANELS_IN_ROW) }, (_, row) =>
    panels.slice(row * PANELS_IN_ROW, (row + 1) * PANELS_IN_ROW),
  )
  return drawChart('Median times; shorter is quicker', rows)
}
