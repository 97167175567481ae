// What the nodes of a generated workflow do, apart from how they are wired. All of them work on the same few fields.
import fc from 'fast-check'
import type { Answer } from '../../machine/model/executor.js'
import type { Json, JsonObject } from '../../value/json.js'
import { seldom, weighted } from './weighted.js'
import { nested, scalar } from './values.js'

/** The fields of every generated workflow. Each node may also have one of its own. */
export const FIELDS: Readonly<Record<string, JsonObject>> = {
  input: { type: 'any' },
  items: { type: 'list', default: [1, 2] },
  log: { type: 'list', reducer: 'append' },
  n: { type: 'integer', reducer: 'add', default: 0 },
  bag: { type: 'object', reducer: 'merge' },
  last: { type: 'any', default: null },
  seed: { default: { bag: { seeded: true } } },
}

/** Where a node writes. `reset` and `last` replace a shared field, so parallel branches may conflict on them. */
export type Target = 'log' | 'n' | 'bag' | 'own' | 'last' | 'reset' | 'misfit'

/** A node without its id and edges. */
export interface Action {
  readonly settings: JsonObject & { readonly type: string }
  readonly target?: Target
  /** Given over and over. With none, the node waits. */
  readonly replies?: readonly Answer[]
  /** Its place in the node list, which is apart from its id and its place in the graph. */
  readonly rank: number
}

export const rank = fc.nat(3)
export const small: fc.Arbitrary<Json> = nested(scalar, 1)

// These templates never print a field that nodes write. A state could double on every step, and the order of a
// child's fields and the wording of a fault, which the spec leaves open, would get into the requests.
const reading = fc.constantFrom(
  'x',
  '{{n}}',
  '{{log | length}}',
  '{{input}} {{state.n}}',
  '{{log.-1 | length}}',
  '{{last | default("none") | length}}',
  '{{bag | length}}:{{__steps}}',
  '{{items[n] | json}} {{bag["latest"] | if("full", "bare")}}',
  '{{items | each("{{index | times(n)}}:{{item}}") | reverse | join(",")}}',
  '{{n | minus(log | length) | divided_by(3) | round(1)}}',
)

export const target: fc.Arbitrary<Target> = weighted<Target>(
  [20, fc.constant('log')],
  [30, fc.constantFrom('n', 'bag', 'own')],
  [14, fc.constantFrom('last', 'reset', 'reset')],
  [1, fc.constant('misfit')],
)

const failure = fc.constantFrom<Answer>(
  { fail: 'down' },
  { fail: 'late', code: 'TIMEOUT' },
  { fail: 'no funds', code: 'DECLINED', retry: false },
  { fail: 'busy', retry: 2 },
)

const generateReplies = (ok: fc.Arbitrary<Json>): fc.Arbitrary<readonly Answer[]> =>
  weighted<readonly Answer[]>(
    [
      30,
      fc.array(weighted<Answer>([7, ok.map((value) => ({ ok: value, meta: 1 }))], [1, failure]), {
        minLength: 1,
        maxLength: 3,
      }),
    ],
    [1, fc.constant([])],
  )

/** `retry` and `cache_ttl`. */
export const wrappers: fc.Arbitrary<JsonObject> = fc
  .tuple(
    seldom<JsonObject>(3, {}, { retry: true }, { retry: { attempts: 2, delay: 0 } }, { retry: { attempts: 1 } }),
    seldom<JsonObject>(5, {}, { cache_ttl: 60 }),
  )
  .map(([retry, cache]) => ({ ...retry, ...cache }))

const asking = (settings: (said: string) => Action['settings'], ok: fc.Arbitrary<Json>): fc.Arbitrary<Action> =>
  fc
    .record({ said: reading, shared: wrappers, target, replies: generateReplies(ok), rank })
    .map(({ said, shared, ...rest }) => ({ settings: { ...settings(said), ...shared }, ...rest }))

const word = fc.constantFrom('yes', 'no', '😀', '{{n}}')
const mostlyFlag = seldom<Json>(4, true, false, 'maybe')

const toolReply = fc.constantFrom<Json>('yes', { tool_calls: [{ name: 'look' }] }, { text: 'no', tool_calls: null }, 7)
const NO_OBJECT = { not: { type: 'object' } }

/** A node that makes one request, and takes any answer. */
export const asker: fc.Arbitrary<Action> = weighted<Action>(
  [4, asking((prompt) => ({ type: 'llm', prompt }), word)],
  [3, asking((said) => ({ type: 'tool', name: 'look', arguments: { said } }), small)],
)

/** A node that has no labels and no children. */
export const action: fc.Arbitrary<Action> = weighted<Action>(
  [10, fc.record({ settings: reading.map((value) => ({ type: 'set_state', value })), target, rank })],
  [
    2,
    fc.record({ settings: fc.constantFrom<Action['settings']>({ type: 'join' }, { type: 'delay', seconds: 1 }), rank }),
  ],
  [7, asker],
  [2, asking((prompt) => ({ type: 'human', prompt, schema: { type: 'boolean' } }), mostlyFlag)],
  [
    5,
    fc.oneof(
      asking((prompt) => ({ type: 'llm', prompt, tools: ['look'], timeout: 5 }), toolReply),
      asking((said) => ({ type: 'tool', name: 'look', arguments: said, schema: NO_OBJECT }), small),
      asking(
        (said) => ({ type: 'http', method: 'put', url: '/{{input | raw}}', body: said, schema: NO_OBJECT }),
        small,
      ),
      asking((subject) => ({ type: 'email', to: '{{items | each("{{item}}@shop.example")}}', subject }), word),
      asking((prompt) => ({ type: 'agent', prompt, schema: { type: 'boolean' } }), mostlyFlag),
      asking((said) => ({ type: 'mcp', server: 'files', name: 'read', arguments: [said] }), small),
      asking((said) => ({ type: 'http', url: 'https://shop.example/find?q={{input}}', body: said }), small),
      asking((body) => ({ type: 'email', to: 'team@shop.example', body }), word),
      asking((query) => ({ type: 'retrieve', query }), seldom<Json>(5, [{ text: 'a' }, { text: 'b' }], [], 'no hits')),
    ),
  ],
)

/** A rule on the shared fields that is true about as often as false. */
export const test: fc.Arbitrary<JsonObject> = fc.oneof(
  fc.nat(3).map((value) => ({ state_key: 'n', operator: 'gte', value })),
  fc.nat(4).map((value) => ({ state_key: 'log | length', operator: 'gt', value })),
  fc.constantFrom<JsonObject>(
    { operator: 'not_empty' },
    { state_key: 'bag', operator: 'empty' },
    { state_key: 'items[n]', operator: 'is_null' },
    { state_key: 'n', operator: 'lt', value: '{{items | unique | length}}' },
  ),
)

/** A node that takes one of two labels. */
export const chooser: fc.Arbitrary<Action> = weighted<Action>(
  [3, fc.record({ settings: test.map((rule) => ({ type: 'condition', ...rule })), rank })],
  [1, fc.record({ settings: test.map((rule) => ({ type: 'switch', cases: [{ id: 'first', ...rule }] })), rank })],
  [
    3,
    asking(
      (prompt) => ({ type: 'decide', prompt, choices: ['left', 'right'] }),
      weighted([15, fc.constantFrom('left', 'right')], [1, fc.constant('Left')]),
    ),
  ],
)

/** The two labels of a `chooser`. */
export const listLabels = ({ settings: { type } }: Action): readonly [string, string] =>
  type === 'condition' ? ['true', 'false'] : type === 'switch' ? ['first', 'default'] : ['left', 'right']

/** A node that ends its branch. */
export const ending: fc.Arbitrary<Action> = fc.record({
  settings: seldom<Action['settings']>(
    2,
    { type: 'stop' },
    { type: 'stop', reply: '{{n}}' },
    { type: 'stop', fail: 'halt' },
  ),
  rank,
})

const CATCHERS = new Set('llm agent tool mcp human http email retrieve decide call map'.split(' '))

/** Whether the node has a result, and so takes `on_error`. */
export const isEffect = ({ settings }: Action): boolean => CATCHERS.has(settings.type)

/** The settings by which a node writes to its target. `mark` tells its writes from those of other nodes. */
export function writeSettings({ settings }: Action, target: Target, mark: string): JsonObject {
  if (settings.type === 'set_state') {
    const { value = null } = settings
    if (target === 'reset') return { key: 'log', value: [value], reset: true }
    if (target === 'n' || target === 'misfit') return { key: 'n', value: target === 'n' ? 1 : '{{input}}' }
    if (target === 'bag') return { key: 'bag', value: { [mark]: value, latest: mark } }
    return target === 'log' ? { key: 'log', value: [mark, value] } : { key: target === 'own' ? mark : 'last' }
  }
  if (target === 'n') return { set: { n: '{{meta | default(2)}}' } }
  if (target === 'bag') return { set: { bag: { [mark]: '{{answer}}', latest: mark } } }
  return { output_key: { log: 'log', misfit: 'bag', own: mark, last: 'last', reset: 'last' }[target] }
}
