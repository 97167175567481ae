import * as E from 'fp-ts/lib/Either.js'
import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { Exploration, Route } from '../../explore/explore.js'
import { createWorkerRunner } from '../state/worker-runner.js'
import { playRoute } from '../state/session.js'
import { analysis } from '../state/workspace.js'
import type { Search } from '../workers/routes.js'
import { Icon } from './Icon.js'

const MOST_ROUTES = 100
const MOST_NAMES = 8
const SEARCH_SECONDS = 20

const search = createWorkerRunner<Search, Exploration>('routes.js', SEARCH_SECONDS)

const shortened = (names: readonly string[]): string[] =>
  names.length > MOST_NAMES ? [...names.slice(0, MOST_NAMES / 2), '…', ...names.slice(-MOST_NAMES / 2)] : [...names]

function RouteItem({ route }: { readonly route: Route }): VNode {
  const { status, fault, waiting = [], path, input, answers } = route
  // Routes differ in the labels that they take, so those are what is shown.
  const choices = path.flatMap(({ node, label, caught }) =>
    caught || label ? `${node} → ${caught ? 'on_error' : label}` : [],
  )
  const summary =
    choices.length > 0 ? shortened(choices).join(', ') : shortened(path.map(({ node }) => node)).join(' → ')
  const end = fault ? fault.node : status === 'done' ? path.at(-1)?.node : waiting.join(', ')
  return (
    <li>
      <button type="button" class={`item ${status}`} title="Play this route" onClick={() => playRoute(input, answers)}>
        <Icon name="play" />
        <span>
          {fault ? `Fails with ${fault.code}` : status === 'done' ? 'Done' : 'Waits'}
          {end && (
            <>
              {' '}
              at <b>{end}</b>
            </>
          )}
          <small>{summary}</small>
        </span>
      </button>
    </li>
  )
}

export function RoutesPane(): VNode {
  const { source, options, program } = analysis.value
  const [found, setFound] = useState<E.Either<string, Exploration> | undefined>(undefined)
  useEffect(() => {
    setFound(undefined)
    return program && search({ document: source?.value, options }, setFound)
  }, [program?.fingerprint])

  if (!program) return <p class="empty">Routes are looked for once the workflow has no errors.</p>
  if (!found) return <p class="empty">Looking for routes…</p>
  if (E.isLeft(found)) return <p class="empty">The search was given up: {found.left}. Try stepfold explore.</p>
  const { routes, unreached, complete, fault } = found.right
  const notes = [
    fault?.message,
    routes.length > MOST_ROUTES && `stepfold explore lists all ${routes.length}.`,
    unreached.length > 0 && `No route reaches ${shortened(unreached).join(', ')}.`,
    !complete && 'The search was not complete, so there may be other routes.',
  ].filter(Boolean)
  return (
    <ul class="list" aria-label="Routes">
      {routes.slice(0, MOST_ROUTES).map((route, index) => (
        <RouteItem key={index} route={route} />
      ))}
      {notes.length > 0 && <li class="empty">{notes.join(' ')}</li>}
    </ul>
  )
}
