// A bar chart in SVG: one panel for each race, on a linear scale of its own, the quickest first.
import { figure } from './tables.js'

const [WIDTH, LABEL, BAR, ROW, COLUMNS] = [330, 125, 140, 19, 3]

function panel([title, race, divisor], x, y) {
  const entries = Object.entries(race).sort(([, a], [, b]) => a.median - b.median)
  const longest = entries.at(-1)[1].median
  const bars = entries.map(([name, { median }], row) => {
    const [top, length] = [y + 12 + row * ROW, Math.max(1, (median / longest) * BAR)]
    return (
      `<text x="${x + LABEL - 6}" y="${top + 11}" text-anchor="end">${name}</text>` +
      `<rect x="${x + LABEL}" y="${top}" width="${length.toFixed(1)}" height="14" fill="${name.startsWith('stepfold') ? '#0b6bcb' : '#aab2bd'}"/>` +
      `<text x="${(x + LABEL + length + 5).toFixed(1)}" y="${top + 11}">${figure(median / divisor)}</text>`
    )
  })
  return [`<text x="${x + 12}" y="${y}" font-weight="bold">${title}</text>`, ...bars].join('\n')
}

export function chart({ interpolation, own, runs }) {
  const { warm, cold } = interpolation ?? own ?? {}
  const row = (byWork = {}, title, divisor = 1) =>
    Object.entries(byWork)
      .slice(0, COLUMNS)
      .map(([work, race]) => [title(work), race, divisor])
  const rows = [
    row(warm, (work) => `Warm render, ${work} (µs)`),
    row(cold, (work) => `Parse and render, ${work} (µs)`),
    row(runs, (shape) => `Whole run, ${shape} of 1,000 (ms)`, 1000),
  ]
  let y = 28
  const panels = rows.flatMap((races) => {
    const top = y
    if (races.length > 0) y += 44 + ROW * Math.max(...races.map(([, race]) => Object.keys(race).length))
    return races.map((race, column) => panel(race, column * WIDTH, top))
  })
  const size = `width="${COLUMNS * WIDTH}" height="${y - 14}"`
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#1f2328">
<title>Median times; shorter is quicker</title>
<rect ${size} fill="#fff"/>
${panels.join('\n')}
</svg>\n`
}
