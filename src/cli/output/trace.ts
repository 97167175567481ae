// Shows a run as it goes: each request and answer, each step and what it changed.
import { summariseRequest } from '../../explore/script.js'
import type { RunEvent, Visit } from '../../machine/model/event.js'
import type { Request } from '../../machine/model/executor.js'
import { isKind } from '../../nodes/payloads.js'
import { isReserved } from '../../state/field.js'
import { brief, named, say } from './terminal.js'

const MOST_LINES = 1000
const MARGIN = ' '.repeat(8)

function visitLines({ node, label, caught, writes }: Visit, title: string, items: string): string[] {
  const changes = writes
    .filter(({ key }) => !isReserved(key))
    .map(({ key, value, reset }) => `${MARGIN}  ${named(key)} ${reset ? '=' : '←'} ${brief(value)}`)
  if (node === null) return changes
  const route = caught ? ' → on_error' : label === undefined ? '' : ` → ${named(label)}`
  return [`${title.padEnd(MARGIN.length - 1)} ${named(node)}${items}${route}`, ...changes]
}

function askLines(request: Request): string[] {
  if (request.kind === 'cache') return []
  const asks = isKind(request, 'timer')
    ? `waits ${request.payload.seconds} s`
    : `asks (${named(request.kind)}) ${brief(summariseRequest(request))}`
  return [`${MARGIN}${named(request.node)} ${asks}`]
}

export function formatEvent(event: RunEvent): string[] {
  switch (event.type) {
    case 'step': {
      const items = event.items.map((item) => `[${item}]`).join('')
      return event.visits.flatMap((visit) => visitLines(visit, items === '' ? `step ${event.step}` : '', items))
    }
    case 'ask':
      return askLines(event.request)
    case 'answer':
      return []
    case 'recover':
      return [`${MARGIN}${named(event.node)} failed: ${named(event.fault.code)} ${brief(event.fault.message)}`]
  }
}

/** A listener for one run. It falls silent after a while, as a run may take a million steps. */
export function tracer(show: (line: string) => void = say): (event: RunEvent) => void {
  let shown = 0
  return (event) => {
    if (shown > MOST_LINES) return
    for (const line of formatEvent(event)) {
      if (++shown > MOST_LINES) return show('… (the later steps are not shown)')
      show(line)
    }
  }
}
