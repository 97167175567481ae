import { render } from 'preact'
import { Given } from './model/draft.js'
import { App } from './page/App.js'
import { catchUp, notice, restore, unkept } from './state/workspace.js'

const given: unknown = await fetch('given.json')
  .then(async (response): Promise<unknown> => {
    if (response.status === 500) notice.value = await response.text()
    return response.ok ? response.json() : undefined
  })
  .catch(() => undefined)

restore(Given.is(given) ? given : undefined)
addEventListener('storage', catchUp)
addEventListener('beforeunload', (event) => unkept.size > 0 && event.preventDefault())
render(<App />, document.body)
