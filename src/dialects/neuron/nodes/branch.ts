// Nodes that choose a handle by rules.
import * as E from 'fp-ts/lib/Either.js'
import type { TestFact } from '../../../analysis/facts.js'
import { testsPresence } from '../../../condition/rule.js'
import { done } from '../../../machine/model/executor.js'
import { UNKNOWN } from '../../../nodes/compile/terms.js'
import { LOOP_COUNTS } from '../../../nodes/types/loop.js'
import type { State } from '../../../state/field.js'
import { fail } from '../../../value/fault.js'
import { getOwn, isObject, quote } from '../../../value/json.js'
import { settingPath } from '../document.js'
import {
  conditionHolds,
  findCastFault,
  findRule,
  holds,
  isFlagLike,
  isStrict,
  listRules,
  type PlacedRule,
  readOperand,
  readOperator,
  readPath,
  textOfOperand,
} from '../rule.js'
import { asFlag, asInteger } from '../values.js'
import { warnOfRule } from '../warnings/rules.js'
import { listChoices } from '../wiring.js'
import { noteRead } from './compile-settings.js'
import { type Context, type Kind, write } from './define.js'

/** What the analyses are told of a rule. `label` is the handle that it speaks for when it holds. */
function describeTest(context: Context, placed: PlacedRule, label: string): TestFact[] {
  const { rule, at } = placed
  const operator = readOperator(rule) ?? 'not_empty'
  warnOfRule(context, placed)
  const fault = findCastFault(rule, '')
  if (fault) context.warn('NODE_INVALID', `Testing this rule will fail the run. ${fault.message}`, at)
  if (fault) return []
  const [path, operand] = [readPath(rule), readOperand(rule)]
  const star = path.indexOf('*')
  // A loop's rule is tested before its first pass too, so it expects an unset key.
  const optional = testsPresence(operator) || context.node.type === 'loop'
  const read = star !== 0 && noteRead(context, star < 0 ? path : path.slice(0, star), [...at, 'state_key'], optional)
  const flag = operator.endsWith('equals') && isFlagLike(operand.value) ? asFlag(operand.value) : undefined
  const test: TestFact = {
    subject: read && star < 0 ? read : UNKNOWN,
    operator,
    value: { kind: 'constant', value: operator === 'contains' ? textOfOperand(operand) : (flag ?? operand.value) },
    strict: flag === undefined && operator.endsWith('equals') && isStrict(rule),
    label,
    at: settingPath(context.node, ...at),
  }
  return [test]
}

export const condition: Kind = (context) => {
  const { settings } = context.node
  return {
    executor: {
      run: ({ state }) => E.flatMap(conditionHolds(settings, state), (result) => done({ label: String(result) })),
    },
    tests: listRules(settings).flatMap((placed) => describeTest(context, placed, 'true')),
  }
}

export const switchNode: Kind = (context) => {
  const cases = listChoices(context.node).map(({ id, written = null }, index) => ({
    id,
    rule: written,
    at: ['cases', index],
  }))
  return {
    executor: {
      run: ({ state }) =>
        E.flatMap(findRule(true, cases, state), (index) => done({ label: cases[index]?.id ?? 'default' })),
    },
    tests: cases.flatMap((placed) => describeTest(context, placed, placed.id)),
  }
}

/** The count that decides is in a key of its own, which a fork merges back. The object of counts is only for reading. */
export const loopCountKey = (id: string): string => `${LOOP_COUNTS}.${id}`

export const loop: Kind = (context) => {
  const { id, settings } = context.node
  const key = loopCountKey(id)
  const most = Math.max(asInteger(settings['max_steps'] ?? 10), 1)
  const countIn = (state: State): number => asInteger(getOwn(state, key))
  if (most === 1 && context.node.exits.some(({ handle }) => handle === 'continue'))
    context.warn('NODE_INVALID', 'With max_steps 1, the run fails as soon as one pass comes back.', ['max_steps'])
  return {
    prelude({ state }) {
      const count = countIn(state) + 1
      const counts = { [id]: count }
      const shown = isObject(getOwn(state, LOOP_COUNTS))
        ? { key: LOOP_COUNTS, value: counts }
        : write(LOOP_COUNTS, counts)
      return done({ writes: [write(key, count), shown] })
    },
    executor: {
      run({ state }) {
        if (countIn(state) <= most)
          return E.flatMap(holds(settings, state), (result) => done({ label: result ? 'exit' : 'continue' }))
        const advice = 'Studio fails before it tests the rule, so allow one more than the passes that you need.'
        return fail('MAX_LOOP_ITERATIONS', `${quote(id)} is visited more often than its max_steps, ${most}. ${advice}`)
      },
    },
    tests: describeTest(context, { rule: settings, at: [] }, 'exit'),
  }
}
