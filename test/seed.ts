import fc from 'fast-check'

// Properties are seeded, so that a failure can be repeated. SEED and RUNS choose another seed and a longer search.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_261), numRuns: Number(process.env.RUNS ?? 200) })
