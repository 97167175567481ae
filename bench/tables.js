// The results as Markdown, which reads in a terminal too.
export const figure = (number) => (number >= 1000 ? Math.round(number).toLocaleString('en') : number.toPrecision(3))

function table(head, rows) {
  const widths = head.map((_, column) => Math.max(3, ...[head, ...rows].map((row) => row[column].length)))
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n')
}

const cell = (result, divisor) =>
  result ? `${figure(result.median / divisor)} ±${Math.round(result.spread * 100)}%` : '–'

/** A row for each contestant, a column for each race. */
function races(title, byWork, divisor = 1) {
  const names = [...new Set(Object.values(byWork).flatMap(Object.keys))]
  return table(
    [title, ...Object.keys(byWork)],
    names.map((name) => [name, ...Object.values(byWork).map((race) => cell(race[name], divisor))]),
  )
}

export function tables({ machine, results: { interpolation, own, runs, step }, targets }) {
  const templates = interpolation ?? own
  const steps = { ...runs, ...(step && { 'a call for each node': step }) }
  return [
    machine,
    templates && races('warm render, µs', templates.warm),
    templates && races('cold: parse and render, µs', templates.cold),
    (runs || step) && races('1,000 nodes or passes, ms', steps, 1000),
    targets.length > 0 &&
      table(
        ['ratio', 'measured', 'target', ''],
        targets.map(({ work, ratio, target, met }) => [
          work,
          `${figure(ratio)}×`,
          target ?? '',
          !target ? '' : met ? 'met' : '**missed**',
        ]),
      ),
  ]
    .filter(Boolean)
    .join('\n\n')
}
