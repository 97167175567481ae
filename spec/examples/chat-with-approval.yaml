stepfold: 1
name: Chat with history, and an approval with a deadline
description: A support chat keeps its history. A refund needs a manager, who has a day to answer.
state:
  input: { type: string }
  history: { type: list, reducer: append, default: [] }
  turn: { type: object }
  approved: { type: boolean }
  receipt: { type: object }
inputs: [input]
nodes:
  - { id: open, type: set_state, key: history, value: { role: user, content: '{{state.input}}' }, next: respond }

  - id: respond
    type: llm
    system: You are a shop's assistant. Once you know the order and the fault, give a refund.
    messages: '{{state.history | slice(-20)}}'
    schema:
      type: object
      properties:
        say: { type: string }
        refund: { type: object, properties: { order: { type: string } }, required: [order] }
      required: [say]
    set: { turn: '{{answer}}', history: { role: assistant, content: '{{answer.say}}' } }
    next: settled

  - id: settled
    type: loop
    state_key: turn.refund
    operator: not_empty
    max_steps: 10
    next: { continue: listen, exit: approve, exhausted: hand_over }

  - id: listen
    type: human
    prompt: '{{state.turn.say}}'
    set: { history: { role: user, content: '{{answer}}' } }
    next: respond

  - id: approve
    type: human
    prompt: 'Refund order {{state.turn.refund.order}}?'
    schema: { type: boolean }
    options: { approver: manager }
    timeout: 86400
    output_key: approved
    on_error: hand_over
    next: verdict

  - { id: verdict, type: condition, state_key: approved, operator: is_true, next: { true: refund, false: decline } }
  - { id: refund, type: tool, name: refund, arguments: '{{state.turn.refund}}', output_key: receipt, next: confirm }
  - { id: confirm, type: stop, reply: 'Your refund {{state.receipt.id}} is on its way.' }
  - { id: decline, type: stop, reply: We cannot refund this order. }
  - { id: hand_over, type: stop, reply: A colleague will write to you. }
