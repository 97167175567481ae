import { defineConfig } from 'vitest/config'

export default defineConfig({
  // The tests restart the one server, so no two files run at once.
  test: {
    include: ['test/host/database/*.check.ts'],
    fileParallelism: false,
    testTimeout: 600_000,
    hookTimeout: 180_000,
  },
})
