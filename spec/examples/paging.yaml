stepfold: 1
name: Paging through an API
description: Follows a cursor to the last page, gathering the items. A page that fails is tried again.
state:
  api: { type: string }
  label: { type: string }
  cursor: { type: string, default: '' }
  tickets: { type: list, reducer: append, default: [] }
inputs: [api, label]
nodes:
  - id: page
    type: http
    # The first reference opens the URL and is left as it is; the others are percent-encoded.
    url: '{{state.api}}/tickets?label={{state.label}}&cursor={{state.cursor}}'
    headers: { accept: application/json }
    retry: { attempts: 4, delay: 1 }
    timeout: 30
    set: { tickets: '{{answer.items}}', cursor: '{{answer.next_cursor}}' }
    next: last_page

  - id: last_page
    type: loop
    state_key: cursor
    operator: empty
    max_steps: 100
    next: { continue: page, exit: sum_up }

  - id: sum_up
    type: stop
    reply: '{{state.tickets | length}} tickets. Open: {{state.tickets | where("status", "open") | pluck("id") | join(", ")}}'
