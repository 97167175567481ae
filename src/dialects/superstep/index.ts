import { native } from '../native/index.js'
import type { Dialect } from '../dialect.js'

export const superstep: Dialect = { recognises: () => false, read: native.read, language: native.language }
