stepfold: 1
name: Map and reduce
description: Summarises each document, then collapses the summaries three at a time until one is left.
state:
  documents: { type: list }
  summaries: { type: list }
inputs: [documents]
nodes:
  - id: summarise
    type: map
    over: documents
    workflow:
      nodes: [{ id: one, type: llm, prompt: 'Summarise: {{item}}', output_key: text }]
    result: '{{text}}'
    output_key: summaries
    next: one_left

  - id: one_left
    type: loop
    state_key: summaries | length
    operator: lte
    value: 1
    max_steps: 10
    next: { continue: collapse, exit: report }

  - id: collapse
    type: map
    over: summaries | chunk(3)
    workflow:
      nodes:
        - id: some
          type: llm
          prompt: |
            Merge these summaries into one:
            {{item | each("- {{item}}") | join("\n")}}
          output_key: text
    result: '{{text}}'
    output_key: summaries
    next: one_left

  - id: report
    type: stop
    reply: '{{summaries | first}}'
