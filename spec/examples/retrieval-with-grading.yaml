stepfold: 1
name: Retrieval with grading
description: Passages are retrieved and graded. If none is relevant, the query is rewritten, twice at most.
state:
  input: { type: string }
  query: { type: string }
  rag_context: { type: object }
  relevant: { type: list }
  answer: { type: string }
inputs: [input]
nodes:
  - { id: begin, type: set_state, key: query, from_key: input, next: search }

  - { id: search, type: retrieve, source: handbook, query: '{{state.query}}', top_k: 3, cache_ttl: 600, next: grade }

  - id: grade
    type: map
    over: rag_context.results
    input: { question: '{{state.input}}' }
    workflow:
      nodes:
        - id: judge
          type: llm
          prompt: 'Does this help to answer "{{question}}"? {{item.text}}'
          schema: { type: boolean }
          output_key: helps
    result: { text: '{{item.text}}', helps: '{{helps}}' }
    set: { relevant: '{{answer | where("helps") | pluck("text")}}' }
    next: found

  - id: found
    type: loop
    state_key: relevant
    operator: not_empty
    max_steps: 2
    next: { continue: rewrite, exit: respond, exhausted: give_up }

  - id: rewrite
    type: llm
    prompt: 'The search "{{state.query}}" found nothing for "{{state.input}}". Give a better search.'
    output_key: query
    next: search

  - id: respond
    type: llm
    system: "Answer from these passages only.\n{{state.relevant | join(\"\\n\")}}"
    prompt: '{{state.input}}'
    budget_state: 2000
    output_key: answer
    next: done

  - { id: done, type: stop, reply: '{{state.answer}}' }
  - { id: give_up, type: stop, reply: The handbook does not say. }
