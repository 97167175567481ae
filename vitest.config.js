import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/seed.ts'],
    testTimeout: 120_000,
    maxWorkers: '100%',
    // Loading the core anew for each file would take a quarter of the time.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
  },
})
