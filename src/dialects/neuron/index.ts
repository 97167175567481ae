import { native } from '../native/index.js'
import type { Dialect } from '../dialect.js'

export const neuron: Dialect = { recognises: () => false, read: native.read, language: native.language }
export const neuronFlat: Dialect = { recognises: () => false, read: native.read, language: native.language }
