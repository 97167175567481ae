import type { LocatedFinding } from '../../source/locate.js'
import { showPath } from '../../value/finding.js'

export function showFinding({
  file,
  line,
  column,
  excerpt,
  severity,
  code,
  message,
  workflow,
  path = [],
}: LocatedFinding): string {
  const place =
    file === undefined ? `workflow ${JSON.stringify(workflow)}, ${showPath(path)}` : `${file}:${line}:${column}`
  return `${place}: ${severity} ${code}: ${message}${excerpt === undefined ? '' : `\n${excerpt}`}`
}
