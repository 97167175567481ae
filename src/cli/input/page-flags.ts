// The flags with which `runs` and `inbox` select from a database.
import type { Page, PageOptions } from '../../host/database/runs-types.js'
import { quote } from '../../value/json.js'
import { EXIT, type Given, JSON_FLAG, misuse } from '../command.js'
import { quoteForShell } from '../output/resume-hints.js'
import { say, sayJson } from '../output/terminal.js'
import { REQUIRED_DB_FLAG } from './stored-run.js'

export const PAGE_FLAGS = {
  ...REQUIRED_DB_FLAG,
  workflow: { value: 'NAME', help: 'only runs of the workflow with this name' },
  thread: { value: 'ID', help: 'only runs of this thread' },
  limit: { value: 'N', help: 'how many to list (default: 100)' },
  after: { value: 'CURSOR', help: 'go on where the last page ended' },
  ...JSON_FLAG,
} as const

export function readPageFlags({ workflow, thread, limit = '100', after }: Given<typeof PAGE_FLAGS>): PageOptions {
  if (!/^[1-9]\d*$/.test(limit)) misuse(`--limit takes a whole number from 1; found ${quote(limit)}.`)
  return { workflow, threadId: thread, limit: Number(limit), after }
}

export function reportPage<Item>(page: Page<Item>, json: boolean | undefined, format: (item: Item) => string): number {
  if (json) sayJson(page)
  else {
    say(page.items.map(format).join('\n') || 'There are none.')
    if (page.next !== undefined) say(`For more, add: --after ${quoteForShell(page.next)}`)
  }
  return EXIT.done
}
