stepfold: 1
name: support
description: Drafts a reply to a complaint, and refunds the order once a person approves.
inputs: [input, order_id]
nodes:
  - id: look_up
    type: tool
    name: find_order
    arguments: { id: '{{order_id}}' }
    output_key: order
    retry: true
    next: draft
  - id: draft
    type: llm
    prompt: 'Offer a refund for the {{order.item}}. The customer wrote: {{input}}'
    output_key: draft
    timeout: 60
    retry: true
    next: approve
  - id: approve
    type: human
    prompt: 'Refund {{order.total}} euros for the {{order.item}}?'
    schema: { type: boolean }
    output_key: approved
    timeout: 86400
    on_error: hand_over
    next: verdict
  - id: verdict
    type: condition
    state_key: approved
    operator: is_true
    next: { 'true': refund, 'false': hand_over }
  - id: refund
    type: tool
    name: refund
    arguments: { id: '{{order_id}}', amount: '{{order.total}}' }
    output_key: receipt
    next: reply
  - id: reply
    type: stop
    reply: '{{draft}}'
  - id: hand_over
    type: stop
    reply: A colleague will write to you.
