stepfold: 1
name: Paging by a next link
description: Follows @odata.nextLink until a page has none, gathering the users.
state:
  link: { type: string }
  users: { type: list, reducer: append, default: [] }
inputs: [link]
nodes:
  - id: page
    type: http
    # A reference that opens the URL is left as it is.
    url: '{{link}}'
    set: { users: '{{answer.value}}', link: '{{answer["@odata.nextLink"]}}' }
    next: last_page

  - id: last_page
    type: loop
    state_key: link
    operator: empty
    max_steps: 100
    next: { continue: page, exit: list_names }

  - id: list_names
    type: stop
    reply: '{{users | unique("id") | pluck("displayName") | sort | join(", ")}}'
