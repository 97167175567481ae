// A section gives `targets`, and may give `tables` of times by workload and contestant. Each runs in a process of its
// own, and loads only what it needs, so that its peak memory is its own.
const section = (file, name) => ({ measure: async () => (await import(`./${file}.js`))[name]() })
const within1GiB = (file, name) => ({ ...section(file, name), mostMiB: 1024 })

export const SECTIONS = {
  interpolation: section('interpolation', 'interpolation'),
  chat: section('chat', 'chat'),
  runs: section('runs', 'wholeRuns'),
  'start-up': section('start-up', 'startUp'),
  append: within1GiB('growth', 'append'),
  'append-with-route': within1GiB('growth', 'appendWithRoute'),
  load: within1GiB('growth', 'loading'),
  ladders: within1GiB('growth', 'ladders'),
  map: within1GiB('growth', 'map'),
  journal: within1GiB('journal', 'journal'),
  explore: within1GiB('growth', 'explore'),
  'nested-maps': within1GiB('refusals', 'nestedMaps'),
  'self-calls': within1GiB('refusals', 'selfCalls'),
}
