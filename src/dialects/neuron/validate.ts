// What Studio refuses. It accepts all else, however surely that goes wrong: see `traps/`.
import { at, reachable } from '../../graph/adjacency.js'
import { isList, quote } from '../../value/json.js'
import { suggest } from '../../value/suggest.js'
import { countPoints } from '../../value/text.js'
import type { Report } from '../native/report.js'
import { validateBindings } from './bindings.js'
import { unguardedTargets } from './cycles.js'
import { about, type Canvas, type StudioNode } from './document.js'
import { anyText } from './print.js'
import { getMember, isContainer, isTruthy, trim } from './values.js'
import { CHOICES, findJoin, listBranches, listChoices, listHandles, type Numbered, numbered } from './wiring.js'

const LONGEST_TITLE = 80

/** Whether an agent is a saved one, not one that its node describes. */
export const isSaved = ({ settings: { config_mode }, link }: StudioNode): boolean =>
  config_mode === 'existing' || (config_mode !== 'inline' && isTruthy(link?.id))

function validateEnds({ nodes, successors }: Numbered, canvas: Canvas, report: Report): void {
  const say = (message: string, path = [...canvas.at, 'nodes']): void => report('WORKFLOW_INVALID', message, path)
  const starts = [...nodes.keys()].filter((vertex) => at(nodes, vertex).type === 'start')
  const isStop = (vertex: number): boolean => at(nodes, vertex).type === 'stop'
  if (starts.length !== 1) say(`A graph needs exactly one node of the type start; found ${starts.length}.`)
  if (![...nodes.keys()].some(isStop)) return say('A graph needs a node of the type stop; found none.')
  const reached = reachable(
    starts,
    (vertex) => at(successors, vertex),
    () => true,
  )
  if (starts.length > 0 && ![...reached].some(isStop))
    say('No edges lead from the start to a stop. Connect them.', [...at(nodes, at(starts, 0)).at])
}

function validateExits(node: StudioNode, report: Report): void {
  const [known, used] = [new Set(listHandles(node)), new Set<string>()]
  for (const { handle, at } of node.type === 'fork' ? [] : node.exits) {
    const say = (message: string): void => report('EDGE_INVALID', message, at, { node: node.id })
    if (used.has(handle))
      say(`Two edges leave ${quote(node.id)} on ${quote(handle)}. Remove one, or use a fork to take both.`)
    else if (CHOICES[node.type] && !known.has(handle))
      say(`${quote(node.id)} has no handle ${quote(handle)}.${suggest(handle, known)}`)
    used.add(handle)
  }
}

function validateChoices(node: StudioNode, least: number, form: RegExp, letters: string, report: Report): void {
  const say = about(node, report)
  const [setting = '', choices, seen] = [CHOICES[node.type], listChoices(node), new Set<string>()]
  if (choices.length < least)
    say(
      'NODE_INVALID',
      `${quote(node.id)} needs a list of ${least} or more ${setting}; found ${choices.length}.`,
      setting,
    )
  choices.forEach(({ id }, index) => {
    const wrong = !form.test(id)
      ? `must start with a letter, and hold only ${letters}, digits and _`
      : seen.has(id) && 'is given twice'
    if (wrong) say('NODE_INVALID', `The id ${quote(id)} ${wrong}.`, setting, index, 'id')
    seen.add(id)
  })
}

function validateSettings(node: StudioNode, report: Report): void {
  const { id, type, settings, link } = node
  const say = about(node, report)
  const lacks = (setting: string): boolean => trim(anyText(settings[setting])) === ''
  const needs = (what: string): void => say('NODE_INVALID', `${quote(id)} needs ${what}.`)
  const linkTo = (kind: string): string => `a "${kind}_id", or in a template a "${kind}_ref" that meta.${kind}s lists`
  if (type === 'switch') validateChoices(node, 1, /^[a-z][a-z0-9_]*$/, 'lower-case letters', report)
  if (type === 'intent_classifier') validateChoices(node, 2, /^[A-Za-z]\w*$/, 'letters', report)
  if (type === 'invoke' && lacks('hook_class')) needs('a "hook_class"')
  if (type === 'agent' && (isSaved(node) ? !isTruthy(link?.id) : lacks('provider') || lacks('model')))
    needs(isSaved(node) ? linkTo('agent') : 'a "provider" and a "model", or to name a saved agent')
  if (type !== 'run_workflow') return
  if (!link) needs(linkTo('workflow'))
  const rows = settings['state_map']
  for (const [index, row] of isList(rows) ? rows.entries() : []) {
    const key = getMember(row, 'key')
    if (isContainer(row) && (typeof key !== 'string' || trim(key) === ''))
      say('NODE_INVALID', 'A row of "state_map" needs a "key" that is not blank.', 'state_map', index)
  }
}

function validateForks({ nodes }: Canvas, report: Report): void {
  const named = new Set<string>()
  const all = [...nodes.values()]
  for (const fork of all.filter(({ type }) => type === 'fork')) {
    const say = about(fork, report)
    named.add(findJoin(fork))
    if (listBranches(fork).length === 0)
      say('JOIN_INVALID', `${quote(fork.id)} has no branch. Add an edge on a handle other than "default".`)
    if (nodes.get(findJoin(fork))?.type !== 'join')
      say('JOIN_INVALID', `The "default" edge of ${quote(fork.id)} must lead to a node of the type join.`)
  }
  for (const join of all.filter(({ id, type }) => type === 'join' && !named.has(id)))
    about(join, report)('JOIN_INVALID', `No fork names ${quote(join.id)}. Lead a fork's "default" edge to it.`)
}

/** Studio exports a node as a PHP class named after its title. */
const toClassName = (title: string): string =>
  title
    .split(/[ _-]/)
    .map((word) => word.replace(/^./u, (first) => first.toUpperCase()))
    .join('')

function validateTitles({ nodes }: Canvas, report: Report): void {
  const [titles, classes] = [new Map<string, string>(), new Map<string, string>()]
  for (const { id, title: written, at } of nodes.values()) {
    const title = typeof written === 'string' ? trim(written) : ''
    if (title === '') continue
    const say = (message: string): void => report('NODE_INVALID', message, [...at, 'title'], { node: id })
    const rival = titles.get(title.toLowerCase()) ?? classes.get(toClassName(title))
    if (countPoints(title) > LONGEST_TITLE)
      say(`A title may have ${LONGEST_TITLE} characters; this one has ${countPoints(title)}.`)
    else if (rival !== undefined) say(`The title ${quote(title)} is too like that of ${quote(rival)}. Change a word.`)
    titles.set(title.toLowerCase(), id)
    classes.set(toClassName(title), id)
  }
}

export function validate(canvas: Canvas, report: Report): void {
  const control = numbered(canvas, ({ exits }) => exits)
  validateEnds(control, canvas, report)
  for (const node of control.nodes) {
    validateExits(node, report)
    validateSettings(node, report)
  }
  for (const node of unguardedTargets(control)) {
    const advice = 'Lead it through the "continue" edge of a loop whose max_steps is above 0.'
    about(node, report)('UNGUARDED_CYCLE', `No loop guards the cycle that closes at ${quote(node.id)}. ${advice}`)
  }
  validateForks(canvas, report)
  validateBindings(canvas, report)
  validateTitles(canvas, report)
}
