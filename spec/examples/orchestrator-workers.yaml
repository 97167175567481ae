stepfold: 1
name: Orchestrator and workers
description: One model plans a report's sections, workers write two at a time, and the sections are joined in order.
state:
  input: { type: string }
  plan: { type: object }
  sections: { type: list }
inputs: [input]
nodes:
  - id: plan
    type: llm
    prompt: 'Plan a short report on {{state.input}}.'
    schema:
      type: object
      properties:
        title: { type: string }
        headings: { type: array, items: { type: string }, minItems: 1 }
      required: [title, headings]
    output_key: plan
    next: workers

  - id: workers
    type: map
    over: plan.headings
    concurrency: 2
    input: { title: '{{state.plan.title}}' }
    workflow:
      state: { title: { type: string }, text: { type: string } }
      nodes:
        # The retry is in the child, so that a failure repeats one section and not all.
        - id: write
          type: llm
          prompt: 'Write section {{index | plus(1)}} of "{{title}}": {{item}}'
          output_key: text
          retry: true
    result: "## {{item}}\n{{text}}"
    output_key: sections
    next: report

  - id: report
    type: stop
    reply: "# {{state.plan.title}}\n\n{{state.sections | join(\"\\n\\n\")}}"
