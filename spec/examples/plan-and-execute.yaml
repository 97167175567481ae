stepfold: 1
name: Plan and execute
description: A model plans, an agent does the first step, and the model plans again with the past steps numbered.
state:
  input: { type: string }
  plan: { type: list }
  past: { type: list, reducer: append, default: [] }
  conclusion: { type: string }
inputs: [input]
nodes:
  - id: make_plan
    type: llm
    prompt: |
      Goal: {{input}}
      {{past | if("Done so far:", "Nothing is done yet.")}}
      {{past | each("{{index | plus(1)}}. {{item.step}}: {{item.result}}") | join("\n")}}
      List the steps that remain. If none does, give the conclusion.
    schema:
      type: object
      properties:
        steps: { type: array, items: { type: string } }
        conclusion: { type: string }
      required: [steps]
    set: { plan: '{{answer.steps}}', conclusion: '{{answer.conclusion}}' }
    next: finished

  - id: finished
    type: loop
    state_key: plan
    operator: empty
    max_steps: 10
    next: { continue: execute, exit: conclude }

  - id: execute
    type: agent
    prompt: 'Do this step towards "{{input}}": {{plan[0]}}'
    set: { past: { step: '{{plan[0]}}', result: '{{answer}}' } }
    next: make_plan

  - id: conclude
    type: stop
    reply: '{{conclusion}} ({{past | length}} steps)'
