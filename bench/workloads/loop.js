/** The loop node `again`, which leads to `body` until the field `n` has reached `passes`. */
export const countingTo = (passes, body, exit = []) => ({
  id: 'again',
  type: 'loop',
  max_steps: passes,
  state_key: 'n',
  operator: 'gte',
  value: passes,
  next: { continue: body, exit },
})
