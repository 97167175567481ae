// Results as Markdown, which reads well in a terminal too.
import type { Summary } from './measure.js'

/** Three significant digits, or all the whole ones. */
export const formatFigure = (number: number): string =>
  number >= 999.5 ? Math.round(number).toLocaleString('en') : number.toPrecision(3)

export const formatSummary = ({ median, spread }: Summary): string =>
  `${formatFigure(median)} ±${Math.round(spread * 100)}%`

export function formatTable(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = head.map((_, column) => Math.max(3, ...[head, ...rows].map((row) => row[column]?.length ?? 0)))
  const formatRow = (cells: readonly string[]): string =>
    `| ${widths.map((width, column) => (cells[column] ?? '').padEnd(width)).join(' | ')} |`
  return [head, widths.map((width) => '-'.repeat(width)), ...rows].map(formatRow).join('\n')
}
