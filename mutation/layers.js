/** The folders of `src` that are mutated. */
export const LAYERS = ['value', 'template', 'condition', 'state', 'graph', 'machine', 'nodes']
