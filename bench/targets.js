// Each target is a ratio between two figures of one run.
import { ENGINES } from './engines.js'

const atLeast = (work, ratio, bound) => ({ work, ratio, target: `≥ ${bound}×`, met: ratio >= bound })
const atMost = (work, ratio, bound) => ({ work, ratio, target: `≤ ${bound}×`, met: ratio <= bound })

/** How many times as long `slow` takes as `quick`. */
const times = (race, slow, quick = 'stepfold') => race[slow].median / race[quick].median

const PEERS = Object.keys(ENGINES).filter((name) => !name.startsWith('stepfold'))
const nearest = (race, peers) => Math.min(...peers.filter((name) => name in race).map((name) => times(race, name)))

function ofInterpolation({ warm, cold }) {
  const bounds = Object.entries({ short: 7, prompt: 2.2, filters: 2.7 })
  const withoutEval = PEERS.filter((name) => !ENGINES[name].evals)
  return [
    ...bounds.map(([work, bound]) =>
      atLeast(`warm ${work}: speed over Handlebars`, times(warm[work], 'Handlebars'), bound),
    ),
    ...bounds.map(([work]) =>
      atLeast(`warm ${work}: speed over the best peer without eval`, nearest(warm[work], withoutEval), 1),
    ),
    ...bounds.map(([work]) =>
      atMost(
        `codegen ${work}: time over the quicker of Eta and the literal`,
        Math.max(...['Eta', 'literal'].map((name) => times(warm[work], 'stepfold, codegen', name))),
        1.1,
      ),
    ),
    ...bounds.map(([work]) => atLeast(`cold ${work}: speed over Handlebars`, times(cold[work], 'Handlebars'), 30)),
    ...bounds.map(([work]) => atLeast(`cold ${work}: speed over the best peer`, nearest(cold[work], PEERS), 1)),
    atMost('5 KB as JSON: time over the literal', times(warm.json, 'stepfold', 'literal'), 1.05),
  ]
}

const TARGETS = {
  interpolation: ofInterpolation,
  reprinting: ({ literal, printing, pass }) => [
    atLeast('the same 5 KB printed again in a run: speed over the literal', literal / printing, 10),
    { work: 'that, with both steps of its loop: speed over the literal', ratio: literal / pass },
  ],
  runs: (shapes) =>
    Object.entries(shapes).flatMap(([shape, race]) => [
      atLeast(`${shape} of 1,000: speed over LangGraph.js`, times(race, 'LangGraph.js'), 100),
      ...(race.XState ? [atLeast(`${shape} of 1,000: speed over XState`, times(race, 'XState'), 3)] : []),
    ]),
  step: (race) => [atLeast("one `step` call: speed over XState's `transition`", times(race, 'XState'), 1)],
  appending: ({ few, many }) => [
    atMost('an append in a run of 100,000: time over one in a run of 1,000', many / few, 2),
  ],
  untouched: ({ without, beside }) => [
    atMost('a step beside an untouched 10 MB value: time over one without', beside / without, 1.1),
  ],
  calls: ({ few, many }) => [atMost('a map of 10,000 answered one at a time: time over one of 1,000', many / few, 15)],
  memory: ({ heap, saved }) => [
    atMost('heap at step 1,000,000: size over that at step 10,000', heap.late / heap.early, 1.05),
    atMost('a saved run after 1,000,000 steps: size over one after 1,000', saved.many / saved.few, 1.05),
  ],
  'start-up': (race) => [
    atMost('importing the core: time over importing its dependencies', times(race, 'stepfold', 'dependencies'), 1.5),
  ],
}

export const targetsOf = (results) =>
  Object.entries(results).flatMap(([section, result]) => TARGETS[section]?.(result) ?? [])
