// A bar chart in SVG. Each panel has a linear scale of its own, with the quickest contestant first.
import type { Summary } from './measure.js'
import { formatFigure } from './table.js'

export interface Panel {
  readonly title: string
  readonly times: Readonly<Record<string, Pick<Summary, 'median'>>>
}

const [PANEL_WIDTH, LABEL_WIDTH, LONGEST_BAR, ROW_HEIGHT] = [330, 125, 140, 19]

/** XML has no way to write most control characters, or half of a surrogate pair. */
const escapeXml = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\p{Cc}\ufffe\uffff]/gu, ' ')
    .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)

function drawPanel({ title, times }: Panel, x: number, y: number): string {
  const entries = Object.entries(times).sort(([, a], [, b]) => a.median - b.median)
  const longest = entries.at(-1)?.[1].median ?? 1
  const bars = entries.map(([name, { median }], row) => {
    const [top, length] = [y + 12 + row * ROW_HEIGHT, Math.max(1, Math.round((median / longest) * LONGEST_BAR))]
    const colour = name.startsWith('stepfold') ? '#0b6bcb' : '#aab2bd'
    return (
      `<text x="${x + LABEL_WIDTH - 6}" y="${top + 11}" text-anchor="end">${escapeXml(name)}</text>` +
      `<rect x="${x + LABEL_WIDTH}" y="${top}" width="${length}" height="14" fill="${colour}"/>` +
      `<text x="${x + LABEL_WIDTH + length + 5}" y="${top + 11}">${formatFigure(median)}</text>`
    )
  })
  return [`<text x="${x + 12}" y="${y}" font-weight="bold">${escapeXml(title)}</text>`, ...bars].join('\n')
}

export function drawChart(heading: string, rows: readonly (readonly Panel[])[]): string {
  let y = 54
  const panels = rows.flatMap((row) => {
    const top = y
    y += 44 + ROW_HEIGHT * Math.max(0, ...row.map(({ times }) => Object.keys(times).length))
    return row.map((panel, column) => drawPanel(panel, column * PANEL_WIDTH, top))
  })
  const size = `width="${PANEL_WIDTH * Math.max(2, ...rows.map(({ length }) => length))}" height="${y - 20}"`
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#1f2328">
<title>${escapeXml(heading)}</title>
<rect ${size} fill="#fff"/>
<text x="12" y="24" font-size="14">${escapeXml(heading)}</text>
${panels.join('\n')}
</svg>\n`
}
