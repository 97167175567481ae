stepfold: 1
name: Refunds, with a person's approval above 100
state:
  order:
    schema:
      type: object
      required: [total]
      properties: { total: { type: number, minimum: 0 } }
  message: { type: string }
  approved: { type: boolean, private: true }
  amount: { type: number, private: true }
  receipt: { private: true }
inputs: [order, message]

invariants:
  - id: big-refunds-are-approved
    before: refund
    logic: any
    rules:
      - { state_key: amount, operator: lte, value: 100 }
      - { state_key: approved, operator: is_true }
  - { id: refund-once, before: refund, max_visits: 1 }
  - { id: always-replies, at_end: true, state_key: reply }

nodes:
  - {
      id: triage,
      type: decide,
      prompt: '{{message}}',
      choices: [refund, other],
      next: { refund: price, other: decline },
    }
  - { id: price, type: set_state, key: amount, from_key: order.total, next: large }
  - { id: large, type: condition, state_key: order.total, operator: gt, value: 100, next: { true: ask, false: refund } }
  - {
      id: ask,
      type: human,
      prompt: 'Refund {{amount}}?',
      schema: { type: boolean },
      output_key: approved,
      timeout: 86400,
      on_error: decline,
      next: allowed,
    }
  - { id: allowed, type: condition, state_key: approved, operator: is_true, next: { true: refund, false: decline } }
  - { id: refund, type: tool, name: refund, arguments: { amount: '{{amount}}' }, output_key: receipt, next: confirm }
  - { id: confirm, type: stop, reply: 'We have refunded {{amount}}.' }
  - { id: decline, type: stop, reply: We cannot refund this order. }
