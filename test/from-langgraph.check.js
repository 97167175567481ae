// Each block fenced as `js langgraph` must print the next block fenced as `text`. LangGraph.js is installed in bench/.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'

const page = readFileSync(new URL('../docs/from-langgraph.md', import.meta.url), 'utf8')

for (const section of page.split(/^## /m).slice(1))
  test(section.split('\n')[0], () => {
    const [, code, output] = /```js langgraph\n(.*?)```.*```text\n(.*?)```/s.exec(section)
    // With no variables, LangSmith is told nothing.
    const options = { cwd: new URL('../bench', import.meta.url), env: {}, encoding: 'utf8' }
    assert.equal(execFileSync(process.execPath, ['--input-type=module', '-e', code], options), output)
  })
