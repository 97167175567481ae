// Graphs of any size, in shapes that strain loading, checking and running.
export const times = (count, make) => Array.from({ length: Math.floor(count) }, (_, index) => make(index)).flat()
const set = (id, values, next = []) => ({ id, type: 'set_state', set: values, next })
const join = (id, next = []) => ({ id, type: 'join', next })
const loop = (id, round, exit) => ({ id, type: 'loop', next: { continue: round, exit } })
const choice = (id, yes, no) => ({ id, type: 'condition', next: { true: yes, false: no } })

/** Blocks of `size` nodes in a row. Each is given the prefix of its ids, its successor, and the field of the one before. */
const row = (nodes, size, block) => [
  set('first', { f0: 0 }, 'b1'),
  ...times(nodes / size, (i) => block(`b${i + 1}`, `b${i + 2}`, `<{{f${i}}}>`, `f${i + 1}`)),
  join(`b${Math.floor(nodes / size) + 1}`),
]

const fan = (nodes, values, after = [join('meet')]) => [
  join(
    'fan',
    times(nodes, (i) => `w${i}`),
  ),
  ...times(nodes, (i) => set(`w${i}`, values(i), 'meet')),
  ...after,
]

const chain = (name, nodes, values) =>
  times(nodes, (i) => set(name + i, values, i + 1 < nodes ? name + (i + 1) : 'meet'))

/** Each gives a document's nodes, and may name the one code that it must have. */
export const SHAPES = {
  'chain, a field for each node': (n) => [row(n, 1, (id, next, read, key) => set(id, { [key]: read }, next))],
  'choices in a row': (n) => [
    row(n, 3, (id, next, read, key) => [
      choice(id, `${id}y`, `${id}n`),
      set(`${id}y`, { [key]: read }, next),
      set(`${id}n`, { [key]: read }, next),
    ]),
  ],
  'parallel pairs in a row': (n) => [
    row(n, 3, (id, next, read, key) => [
      join(id, [`${id}a`, `${id}b`]),
      set(`${id}a`, { [key]: read, left: 1 }, next),
      set(`${id}b`, { right: 1 }, next),
    ]),
  ],
  'loops with parallel bodies in a row': (n) => [
    row(n, 4, (id, next, read, key) => [
      join(id, [`${id}a`, `${id}b`]),
      set(`${id}a`, { [key]: `${read} {{${key}}}`, left: 1 }, `${id}l`),
      set(`${id}b`, { right: 1 }, `${id}l`),
      { id: `${id}l`, type: 'loop', next: { continue: id, exit: next } },
    ]),
  ],
  'nested loops': (n) => [
    times(n / 2, (i) => [
      set(`h${i}`, { same: 1 }, i + 1 < n / 2 ? `h${i + 1}` : `l${i}`),
      loop(`l${i}`, `h${i}`, i > 0 ? `l${i - 1}` : []),
    ]),
  ],
  'nested loops that test first': (n) => [
    times(n, (i) => loop(`l${i}`, `l${Math.min(i + 1, n - 1)}`, i > 0 ? `l${i - 1}` : [])),
  ],
  'nested loops around a parallel pair': (n) => [
    [
      ...times(n / 2, (i) => [
        set(`h${i}`, { same: `<{{left}}>` }, i + 1 < n / 2 ? `h${i + 1}` : ['a', 'b']),
        loop(`l${i}`, `h${i}`, i > 0 ? `l${i - 1}` : []),
      ]),
      set('a', { left: 1 }, `l${n / 2 - 1}`),
      set('b', { right: 1 }, `l${n / 2 - 1}`),
    ],
  ],
  'loops back to one head': (n) => [
    [join('head', 'l0'), ...times(n, (i) => loop(`l${i}`, 'head', i + 1 < n ? `l${i + 1}` : []))],
  ],
  'two long branches that write fields of the join': (n) => [
    [
      join('fan', ['a0', 'b0']),
      ...chain('a', n / 2, { left: 1 }),
      ...chain('b', n / 2, { right: 1 }),
      set('meet', { left: 0, right: 0 }),
    ],
  ],
  'each node leads to the next two': (n) => [
    times(n, (i) =>
      set(
        `n${i}`,
        { same: 1 },
        [i + 1, i + 2].filter((next) => next < n).map((next) => `n${next}`),
      ),
    ),
  ],
  'fan-out to one appended field': (n) => [
    fan(n, () => ({ log: 1 })),
    undefined,
    { state: { log: { reducer: 'append' } } },
  ],
  'fan-out to distinct fields, all read and rewritten': (n) => [
    fan(n, (i) => ({ [`f${i}`]: 1 }), [
      set('meet', Object.fromEntries(times(n, (i) => [[`f${i}`, `<{{f${i}}}>`]])), 'last'),
      choice('last', 'yes', 'no'),
      set('yes', { reply: 1 }),
      set('no', { reply: 0 }),
    ]),
  ],
  'fan-out with one conflict': (n) => [fan(n, (i) => ({ [`f${i % (n - 1)}`]: 1 })), 'WRITE_CONFLICT'],
  'fan-out, all in conflict': (n) => [fan(n, () => ({ same: 1 })), 'WRITE_CONFLICT'],
}

const rungs = (nodes, links) =>
  times(nodes / 2, (i) => {
    const [a, b] = i + 1 < nodes / 2 ? links(`a${i + 1}`, `b${i + 1}`, `b${i}`) : [[], []]
    return [join(`a${i}`, a), join(`b${i}`, b)]
  })

/** Shapes that are timed when they are run, not when they are checked. */
export const RUNS = {
  'a run of a crossed ladder': (n) =>
    rungs(n, (a, b) => [
      [a, b],
      [a, b],
    ]),
  'a run of two rails with rungs': (n) => rungs(n, (a, b, across) => [[a, across], [b]]),
  'a run of two rails with slanting rungs': (n) => rungs(n, (a, b) => [[a, b], [b]]),
}

/** The document of one of `RUNS`. */
export const toRunnable = (shape, size) => ({
  stepfold: 1,
  start: ['a0', 'b0'],
  limits: { max_steps: 2 * size },
  nodes: shape(size),
})
