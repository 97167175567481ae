/** Asks a person and then a model, for ever. `state` and `messages` say what it remembers. */
export const chatWorkflow = (state, messages) => ({
  stepfold: 1,
  state,
  limits: { max_steps: 1e6 },
  nodes: [
    { id: 'user', type: 'human', set: { messages: [{ role: 'user', content: '{{answer}}' }] }, next: 'model' },
    {
      id: 'model',
      type: 'llm',
      messages,
      set: { messages: [{ role: 'assistant', content: '{{answer}}' }] },
      next: 'user',
    },
  ],
})
