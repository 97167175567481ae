import type { VNode } from 'preact'
import type { Json, MaybeJson } from '../../value/json.js'
import { ValueView } from './ValueView.js'

const MOST_LISTED = 300

interface Props {
  readonly entries: readonly (readonly [string, MaybeJson])[]
  /** The keys that have just changed, with what they held before. */
  readonly changed?: ReadonlyMap<string, Json | undefined>
  /** The keys to mark, and the class to mark them with. */
  readonly marked?: { readonly keys: Pick<ReadonlySet<string>, 'has'>; readonly as: 'watched' | 'breaking' }
}

/** An object's members, one a row. */
export const Members = ({ entries, changed, marked }: Props): VNode => (
  <dl class="members">
    {entries.slice(0, MOST_LISTED).map(([name, value]) => {
      const before = changed?.get(name)
      return (
        <div key={name} class={marked?.keys.has(name) ? marked.as : changed?.has(name) ? 'changed' : ''}>
          <dt>{name}</dt>
          <dd>
            {value === undefined ? <i class="value">not set</i> : <ValueView value={value} />}
            {before !== undefined && (
              <small class="before">
                was <ValueView value={before} />
              </small>
            )}
          </dd>
        </div>
      )
    })}
    {entries.length > MOST_LISTED && <div class="hint">And {entries.length - MOST_LISTED} more.</div>}
  </dl>
)
