// Rules that Studio reads otherwise than they look.
import { OPERATOR_NAMES } from '../../../condition/rule.js'
import { isList, quote } from '../../../value/json.js'
import { suggest } from '../../../value/suggest.js'
import type { Context } from '../nodes/define.js'
import { anyText } from '../print.js'
import { type PlacedRule, readOperand, readOperator, textOfOperand, VALUE_TYPES } from '../rule.js'
import { getMember, isContainer } from '../values.js'
import { warnOfInertPlaceholders } from './placeholders.js'

export function warnOfRule(context: Context, { rule, at }: PlacedRule): void {
  const warn = (setting: string, message: string): void => context.warn('NODE_INVALID', message, [...at, setting])
  const written = (setting: string): string => anyText(getMember(rule, setting))
  const [operator, value = null, rules] = [readOperator(rule), getMember(rule, 'value'), getMember(rule, 'rules')]
  const unknown = (setting: string, takenAs: string, known: readonly string[]): void =>
    warn(
      setting,
      `Studio takes the unknown ${setting} ${quote(written(setting))} as ${takenAs}.${suggest(written(setting), known)}`,
    )

  if (!operator) unknown('operator', 'not_empty', OPERATOR_NAMES)
  if (!VALUE_TYPES.includes(written('value_type') || 'auto')) unknown('value_type', 'auto', VALUE_TYPES)
  if (context.node.type !== 'condition' && isList(rules) && rules.length > 0)
    warn('rules', `Only a condition reads "rules". A ${context.node.type} tests its own state_key, operator and value.`)
  if (written('state_key').includes('{{')) warn('state_key', 'A state_key is a bare path, without braces.')
  warnOfInertPlaceholders(context, value, [...at, 'value'], "A rule's value is never rendered.")
  if (operator !== 'contains' || typeof value !== 'string' || !['', 'auto'].includes(written('value_type'))) return
  const operand = readOperand(rule)
  if (!isContainer(operand.value) && textOfOperand(operand) !== value) {
    const sought = quote(textOfOperand(operand))
    warn('value', `Studio guesses the type of ${quote(value)}, and so looks for ${sought}. Set value_type to "string".`)
  }
}
