// Keys that are written one way and read another.
import type { CoreNode, Graph } from '../../../machine/model/graph.js'
import { quote } from '../../../value/json.js'
import type { Report } from '../../native/report.js'

/** A write takes its key literally, and so do `from_key` and `$key`. Placeholders and rules split theirs at each dot. */
export function warnOfDottedKeys({ nodes }: Graph, report: Report): void {
  const all = [...nodes.values()]
  const written = new Set(all.flatMap(({ facts }) => facts.writes.map(({ key }) => key)))
  const examine = ({ id, facts }: CoreNode): void => {
    for (const { path, at, span } of facts.reads) {
      const name = path.map(({ key }) => key).join('.')
      if (!name.includes('.') || name.startsWith('__') || written.has(name) === (path.length === 1)) continue
      const message =
        path.length === 1
          ? `This setting takes no path, so it reads a key named ${quote(name)}, which no node writes. A placeholder takes one.`
          : `A node writes a key named ${quote(name)}, dot and all, which this path cannot reach. Give the key no dot.`
      report('FIELD_UNKNOWN', message, at, { node: id, span })
    }
  }
  all.forEach(examine)
}
