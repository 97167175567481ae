stepfold: 1
name: Draft and critique
description: A model drafts and another scores, until the draft is good. Then a person approves it while it is tagged.
state:
  input: { type: string }
  draft: { type: string }
  review: { type: object }
  feedback: { type: list, reducer: append, default: [] }
  tokens: { type: integer, reducer: add }
  approved: { type: boolean }
  tags: { type: list }
inputs: [input]
nodes:
  - id: write
    type: llm
    prompt: 'Write a release note about {{state.input | trim}}. Feedback: {{state.feedback | last | default("none")}}'
    set: { draft: '{{answer}}', tokens: '{{meta.usage.total_tokens}}' }
    retry: true
    next: critique

  - id: critique
    type: llm
    prompt: 'Score from 1 to 10, with one piece of advice: {{state.draft}}'
    schema:
      type: object
      properties: { score: { type: integer }, advice: { type: string } }
      required: [score, advice]
    set: { review: '{{answer}}', feedback: '{{answer.advice}}', tokens: '{{meta.usage.total_tokens}}' }
    next: good_enough

  - id: good_enough
    type: loop
    state_key: review.score
    operator: gte
    value: 8
    max_steps: 3
    next: { continue: write, exit: [approve, tag], exhausted: give_up }

  - id: approve
    type: human
    prompt: 'Publish this? {{state.draft}}'
    schema: { type: boolean }
    output_key: approved
    next: verdict

  - id: tag
    type: llm
    prompt: 'Give two tags for: {{state.draft}}'
    schema: { type: array, items: { type: string } }
    output_key: tags
    next: verdict

  - id: verdict
    type: condition
    state_key: approved
    operator: is_true
    next: { true: publish, false: hold }

  - { id: publish, type: stop, reply: '{{state.draft}} #{{state.tags | join(" #")}}' }
  - { id: hold, type: stop, reply: Not published. }
  - { id: give_up, type: stop, fail: 'No good draft. Last advice: {{state.feedback | last}}' }
