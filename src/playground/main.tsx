import { render } from 'preact'
import { WorkflowFiles } from './model/draft.js'
import { App } from './page/App.js'
import { listenToPage } from './page/page-events.js'
import { restore } from './state/library.js'
import { notice } from './state/workspace.js'

const given: unknown = await fetch('given.json')
  .then(async (response): Promise<unknown> => {
    if (response.status === 500) notice.value = await response.text()
    return response.ok ? response.json() : undefined
  })
  .catch(() => undefined)

restore(WorkflowFiles.is(given) ? given : undefined)
listenToPage()
render(<App />, document.body)
