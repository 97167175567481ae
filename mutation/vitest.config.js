// The tests that a mutant must get past.
import { defineConfig } from 'vitest/config'
import base from '../vitest.config.js'
import { LAYERS } from './layers.js'

export default defineConfig({
  test: {
    ...base.test,
    include: ['mutation/cases.test.js', 'test/pitfalls.test.ts', `test/{${LAYERS.join(',')}}/**/*.test.ts`],
  },
})
