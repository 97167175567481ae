import * as E from 'fp-ts/lib/Either.js'
import type { VNode } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import type { Fault } from '../../value/fault.js'
import type { InvariantVerdict } from '../../verify/verify.js'
import { describeInvariant, type ListedInvariant, listInvariants } from '../model/invariants.js'
import { playCounterexample } from '../state/session.js'
import { requestVerdicts, type Verdicts } from '../state/verdicts.js'
import { analysis, drawn } from '../state/workspace.js'
import { Button } from './Button.js'
import { Icon } from './Icon.js'

const LOOKS = {
  holds: { icon: 'check', tone: 'done' },
  broken: { icon: 'error', tone: 'error' },
  unknown: { icon: 'unknown', tone: 'warning' },
} as const

interface ItemProps {
  readonly listed: ListedInvariant
  readonly found: InvariantVerdict | undefined
  /** What stands in place of a verdict while there is none. */
  readonly status: string
}

function Item({ listed, found, status }: ItemProps): VNode {
  const { invariant, prefix } = listed
  const { icon, tone } = found ? LOOKS[found.verdict] : ({ icon: 'clock', tone: 'idle' } as const)
  return (
    <li class={`item invariant ${tone}`}>
      <Icon name={icon} />
      <span>
        <b>{prefix + invariant.id}</b> <span class="chip">{found?.verdict ?? status}</span>
        <small>{describeInvariant(invariant)}</small>
        {found?.reason && <small>{found.reason}</small>}
      </span>
      {found?.verdict === 'broken' && (
        <Button
          icon="play"
          label={`Play the counterexample to ${invariant.id}`}
          onClick={() => playCounterexample(listed, found)}
        >
          Play
        </Button>
      )}
    </li>
  )
}

/** A message that ends in a command shows it as code. */
function Failure({ fault, retry }: { readonly fault: Fault; readonly retry: () => void }): VNode {
  const [text, command] = fault.message.split(/(?<=: )(?=np[mx] )/)
  return (
    <p class="banner" role="alert">
      <span>
        {text}
        {command && <code class="command">{command}</code>}
      </span>
      <Button onClick={retry}>Try again</Button>
    </p>
  )
}

export function InvariantsPane(): VNode {
  const { program } = analysis.value
  const outline = drawn.value?.outline
  const listed = outline ? listInvariants(outline) : []
  const [verdicts, setVerdicts] = useState<Verdicts | undefined>(undefined)
  const [tries, setTries] = useState(0)
  useLayoutEffect(() => {
    setVerdicts(undefined)
    return program && listed.length > 0 ? requestVerdicts(analysis.value, setVerdicts) : undefined
  }, [program?.fingerprint, tries])

  if (listed.length === 0)
    return (
      <p class="empty">
        An invariant is a rule that every run must keep. A native workflow lists them under Source, as in{' '}
        <code>{'invariants: [{ id: always-replies, at_end: true, state_key: reply }]'}</code>
      </p>
    )
  const found = verdicts && E.isRight(verdicts) ? verdicts.right.invariants : []
  const findVerdict = ({ invariant, graph, prefix }: ListedInvariant): InvariantVerdict | undefined =>
    found.find(
      ({ id, caller }) =>
        id === invariant.id && (caller === undefined ? prefix === '' : outline?.nodes.get(caller)?.child === graph),
    )
  const status = program && !verdicts ? 'verifying…' : 'not verified'
  return (
    <>
      {!program && <p class="banner">Invariants are verified once the workflow has no errors.</p>}
      {verdicts && E.isLeft(verdicts) && <Failure fault={verdicts.left} retry={() => setTries(tries + 1)} />}
      <ul class="list" aria-label="Invariants">
        {listed.map((one, index) => (
          <Item key={index} listed={one} found={findVerdict(one)} status={status} />
        ))}
      </ul>
    </>
  )
}
