// NeuronAI Studio's workflows, run as Studio runs them.
import type { Language } from '../../template/language.js'
import type { Dialect } from '../dialect.js'
import { hasStudioShape } from './document.js'
import { flatLanguage, pathLanguage } from './language.js'
import { readStudio } from './read.js'
import { conditionHolds } from './rule.js'

const studioWith = (language: Language): Dialect => ({
  recognises: () => false,
  read: (document, environment) => readStudio(document, environment, language),
  language,
  condition: conditionHolds,
})

/** Studio 3.7.1. */
export const neuron: Dialect = {
  ...studioWith(pathLanguage),
  outline: 'a NeuronAI Studio graph, with "nodes" and "edges", or an export that has one as "graph"',
  recognises: hasStudioShape,
}

/** The same, with the placeholders of Studio 0.1.2. */
export const neuronFlat: Dialect = studioWith(flatLanguage)
