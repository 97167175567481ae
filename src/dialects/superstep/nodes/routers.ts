// The nodes that take one of their edges: Condition and For each.
import * as E from 'fp-ts/lib/Either.js'
import { done } from '../../../machine/model/executor.js'
import type { Executor } from '../../../machine/model/graph.js'
import { UNKNOWN } from '../../../nodes/compile/terms.js'
import { andThen } from '../../../nodes/define.js'
import type { FieldType } from '../../../state/field.js'
import * as C from '../../../value/codec.js'
import { fail } from '../../../value/fault.js'
import { describe, isList, quote } from '../../../value/json.js'
import { suggest } from '../../../value/suggest.js'
import type { ParsedNode } from '../document.js'
import { isFloat } from '../fields.js'
import { repeated } from '../layout.js'
import { matcher, norm } from '../match.js'
import { Position, positionIn } from '../notes.js'
import type { Context } from './context.js'

function warnOfLabels({ fields, warn }: Context, name: string, labels: readonly string[]): void {
  const field = fields.get(name)
  if (isFloat(field) && labels.includes('0')) {
    const message = `${quote(name)} is a float, so 3 is matched as "3.0", in which the label "0" is found.`
    warn('EDGE_INVALID', `${message} Make the field an integer.`, ['field'])
  }
  // A whole number is always written exactly as its label is.
  if (field?.type === 'integer') return
  const firsts = new Map<string, string>()
  for (const label of labels) {
    const word = norm(label)
    const first = firsts.get(word) ?? label
    if (word !== '') firsts.set(word, first)
    if (first === label) continue
    const same = `The labels ${quote(first)} and ${quote(label)} differ only in case or outer punctuation`
    warn('EDGE_INVALID', `${same}, so only its exact text takes the second. Rename one.`, ['field'])
  }
}

export function condition(context: Context): Executor {
  const { fields, vertex } = context
  const name = context.required('field', C.name) ?? ''
  const fallback = context.optional('default', C.text)
  const labels = vertex.outgoing.flatMap(({ label }) => label ?? [])
  if (name !== '' && !fields.has(name)) {
    const advice = name.includes('.') ? ' A Condition takes a name, not a path.' : suggest(name, fields.keys())
    context.warn('FIELD_UNKNOWN', `The state has no field ${quote(name)}, so it is always empty.${advice}`, ['field'])
  }
  if (fallback !== undefined && !labels.includes(fallback)) {
    const message = `No edge has the default label ${quote(fallback)}, so a value that matches none fails the run.`
    context.warn('CHOICE_UNWIRED', message + suggest(fallback, labels), ['default'])
  }
  warnOfLabels(context, name, labels)

  const read = context.field(name, ['field'], { optional: labels.includes(fallback ?? 'default') })
  const at = context.place(['field'])
  for (const label of labels)
    context.tests({
      subject: read.term,
      operator: 'equals',
      value: { kind: 'constant', value: label },
      strict: false,
      label,
      at,
    })
  const pick = matcher(labels, fallback)
  return { run: andThen(read, (value) => E.flatMap(pick(value), (label) => done({ label }))) }
}

const MaxItems = C.integer(1, 1000)

export const readMaxItems = ({ data: { max_items } }: ParsedNode): number => (MaxItems.is(max_items) ? max_items : 100)

function checkLoopField(context: Context, key: string, name: string | undefined, types?: readonly FieldType[]): void {
  const field = name === undefined ? undefined : context.fields.get(name)
  if (name === undefined || !field) return
  if (types && !types.includes(field.type))
    context.refuse(`The ${key} ${quote(name)} must be of the type ${types.join(' or ')}.`, [key])
  if (key !== 'items_field' && field.reducer !== 'replace')
    context.refuse(`The ${key} ${quote(name)} must have no reducer: each item replaces the last.`, [key])
}

export function forEach(context: Context): Executor {
  const { id } = context.vertex
  const list = context.required('items_field', C.name)
  const item = context.required('item_field', C.name)
  const index = context.optional('index_field', C.name)
  const most = context.optional('max_items', MaxItems) ?? readMaxItems(context.vertex)
  if (list !== undefined) context.declared(list, ['items_field'])
  checkLoopField(context, 'items_field', list, ['list'])
  checkLoopField(context, 'item_field', item)
  checkLoopField(context, 'index_field', index, ['integer', 'number'])
  for (const name of repeated(
    [list, item, index].flatMap((name) => name ?? []),
    (name) => name,
  ))
    context.refuse(`The list, the item and the index need a field each, but ${quote(name)} is used twice.`, [])

  const read = context.field(list ?? '', ['items_field'])
  const writeItem = context.writer(item, ['item_field'], UNKNOWN)
  const writeIndex = context.writer(index, ['index_field'], { kind: 'unknown', type: 'integer' })
  const value = { kind: 'constant', value: null } as const
  const at = context.place(['items_field'])
  context.tests({ subject: read.term, operator: 'not_empty', value, strict: false, label: 'each', at })
  return {
    run: andThen(read, (found, { notes }) => {
      const items = found ?? []
      const name = quote(list ?? '')
      if (!isList(items)) return fail('TYPE_MISMATCH', `${name} must be a list to loop over; found ${describe(items)}.`)
      if (items.length > most)
        return fail('MAX_ITEMS', `${name} has ${items.length} items, but the "max_items" of ${quote(id)} is ${most}.`)
      const position = positionIn(notes, id)
      const next = items[position]
      if (next === undefined) return done({ label: 'done', notes: Position.of(id).write(0) })
      const writes = [...writeItem(next), ...writeIndex(position)]
      return done({ label: 'each', writes, notes: Position.of(id).write(position + 1) })
    }),
  }
}
