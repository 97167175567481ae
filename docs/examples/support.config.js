// Handlers for support.yaml. They stand in for a shop and a model, so the example needs no account.
const tools = {
  find_order: ({ id }) => ({ id, item: 'kettle', total: 40 }),
  // A real payment service would be given the request's id as its idempotency key.
  refund: ({ amount }) => ({ refunded: amount }),
}

export default {
  handlers: {
    tool: async ({ payload }) => tools[payload.name](payload.arguments),
    llm: async () => 'We are sorry. Your money is on its way back.',
  },
}
