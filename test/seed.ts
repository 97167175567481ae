import fc from 'fast-check'

// Properties are seeded, so that a failure can be repeated. SEED and RUNS choose another seed and a longer search;
// `vitest --mode long` takes a fresh seed and ten times the runs.
const long = import.meta.env.MODE === 'long'
const seed = Number(process.env.SEED ?? (long ? Math.floor(Math.random() * 2 ** 31) : 20_261))
const numRuns = Number(process.env.RUNS ?? (long ? 2000 : 200))
if (long) process.stdout.write(`SEED=${seed} RUNS=${numRuns}\n`)

fc.configureGlobal({ seed, numRuns })
