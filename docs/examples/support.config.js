// Handlers for support.yaml. They stand in for a shop and a model, so the example needs no account.
const payments = new Map()
const tools = {
  find_order: ({ id }) => ({ id, item: 'kettle', total: 40 }),
  // Like a real payment service, it pays once for each key.
  refund: ({ amount }, key) => payments.get(key) ?? payments.set(key, { refunded: amount }).get(key),
}

export default {
  handlers: {
    tool: async ({ payload }, { idempotencyKey }) => tools[payload.name](payload.arguments, idempotencyKey),
    llm: async () => 'We are sorry. Your money is on its way back.',
  },
}
