stepfold: 1
name: An agent whose tool calls are approved
description: A model calls tools until it can answer. A person approves each call, and the model is told of a refusal.
state:
  input: { type: string }
  messages: { type: list, reducer: append }
  turn: { type: object }
inputs: [input]
nodes:
  - { id: open, type: set_state, key: messages, value: { role: user, content: '{{state.input}}' }, next: think }

  # An llm gives its tool calls back, where an agent's handler would run them.
  - id: think
    type: llm
    messages: '{{state.messages}}'
    tools:
      - name: find_order
        description: An order's status.
        parameters: &order { type: object, properties: { order: { type: string } }, required: [order] }
      - { name: refund, description: Refunds an order., parameters: *order }
    set: { turn: '{{answer}}', messages: '{{answer}}' }
    next: finished

  - id: finished
    type: loop
    state_key: turn.tool_calls
    operator: empty
    max_steps: 8
    next: { continue: act, exit: end }

  - id: act
    type: map
    over: turn.tool_calls
    workflow:
      nodes:
        - { id: approve, type: human, prompt: 'Call {{item.name}} with {{item.arguments}}?', schema: { type: boolean }, next: allowed }
        - { id: allowed, type: condition, state_key: human_response, operator: is_true, next: { true: call, false: refuse } }
        - { id: call, type: tool, name: '{{item.name}}', arguments: '{{item.arguments}}', output_key: outcome }
        - { id: refuse, type: set_state, key: outcome, value: The user did not allow this call. }
    result: { role: tool, tool_call_id: '{{item.id}}', content: '{{outcome}}' }
    output_key: messages
    next: think

  - { id: end, type: stop, reply: '{{state.turn.text}}' }
