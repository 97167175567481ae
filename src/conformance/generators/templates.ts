// Templates are generated as syntax and then printed, so that a law knows what one means without parsing it.
import fc from 'fast-check'
import { OPERATOR_NAMES } from '../../condition/operators.js'
import type { Scalar } from '../../template/syntax.js'
import type { Json } from '../../value/json.js'
import { field, key, list, number, object, scalar, text, value } from './values.js'

export type Argument = Scalar | Expression

export interface Call {
  readonly name: string
  readonly args: readonly Argument[]
}

export interface Expression {
  /** A text is written after a dot, and `by` in brackets. */
  readonly path: readonly (string | { readonly by: Argument })[]
  readonly filters: readonly Call[]
  /** Whether it is written with `state.` before it. */
  readonly prefixed: boolean
  /** What stands wherever blanks may. */
  readonly blank: string
}

/** A literal text or a reference. */
export type Piece = string | Expression

const printArgument = (argument: Argument): string =>
  typeof argument === 'object' && argument !== null ? printExpression(argument) : JSON.stringify(argument)

/** The inside of a reference, which is also a path setting. */
export function printExpression({ path, filters, prefixed, blank }: Expression): string {
  const steps = path.map((step) =>
    typeof step === 'string' ? `.${step}` : `[${blank}${printArgument(step.by)}${blank}]`,
  )
  const isBare = !prefixed && (path[0] !== 'state' || path.length === 1)
  const calls = filters.map(({ name, args }) =>
    args.length === 0 ? name : `${name}(${blank}${args.map(printArgument).join(`,${blank}`)})`,
  )
  return [`state${steps.join('')}`.slice(isBare ? 'state.'.length : 0), ...calls].join(`${blank}|${blank}`)
}

export const printTemplate = (parts: readonly Piece[]): string =>
  parts
    .map((piece) =>
      typeof piece === 'string'
        ? piece.replaceAll('{{', '\\{{')
        : `{{${piece.blank}${printExpression(piece)}${piece.blank}}}`,
    )
    .join('')

const position = fc.integer({ min: -4, max: 6 })
const innerPath = fc.oneof(
  key,
  fc.array(key, { minLength: 1, maxLength: 2 }).map((steps) => steps.join('.')),
)
const separator = fc.oneof(fc.constantFrom('', 'a', 'b', ' ', '.', '}}|,)]'), text)
const records = fc.array(object, { maxLength: 4 })
const decimal = fc.oneof(
  number,
  fc.integer({ min: -99_999, max: 99_999 }).map((thousandths) => thousandths / 1000),
)

/** A filter's name, the values that it serves, and its arguments. */
type Form = readonly [string, fc.Arbitrary<Json>, ...fc.Arbitrary<Argument>[]]

/** `inner` makes the expressions that may stand for an argument, and `body` the templates of `each`. */
function listForms(inner?: fc.Arbitrary<Expression>, body: fc.Arbitrary<string> = fc.constant('{{item}}')): Form[] {
  const or = (constant: fc.Arbitrary<Scalar>): fc.Arbitrary<Argument> =>
    inner ? fc.oneof(constant, constant, inner) : constant
  const named = (names: string, ...rest: [fc.Arbitrary<Json>, ...fc.Arbitrary<Argument>[]]): Form[] =>
    names.split(' ').map((name) => [name, ...rest])
  return [
    ...named('raw upper lower trim json url', fc.oneof(text, value)),
    ...named('length first last', fc.oneof(text, list)),
    ...named('default if', value, or(scalar)),
    ['if', value, or(scalar), or(scalar)],
    ['join', list, or(separator)],
    ['truncate', text, or(position)],
    ['slice', fc.oneof(text, list), or(position)],
    ['slice', fc.oneof(text, list), or(position), or(position)],
    ['split', text, or(separator)],
    ['replace', text, or(separator), or(text)],
    [
      'parse_json',
      fc.oneof(
        text,
        value.map((one) => JSON.stringify(one)),
      ),
    ],
    ...named('plus minus times divided_by', number, or(number)),
    ['round', decimal],
    ['round', decimal, or(fc.constantFrom(0, 1, 2, 2, 7, 15))],
    ['number', fc.oneof(text, decimal.map(String))],
    ...named('sum min max', fc.array(number, { maxLength: 4 })),
    ...named('sort unique reverse flatten', list),
    ...named('pluck where sort unique', records, or(innerPath)),
    ['where', records, or(innerPath), or(scalar)],
    ['where', records, or(innerPath), fc.constantFrom(...OPERATOR_NAMES), or(scalar)],
    ['concat', list, inner ?? fc.constant({ path: ['c'], filters: [], prefixed: false, blank: '' })],
    ['chunk', list, or(fc.integer({ min: 1, max: 3 }))],
    ...named('keys values', object),
    ['each', list, body],
  ]
}

const toCall = ([name, , ...args]: Form): fc.Arbitrary<Call> =>
  fc.tuple(...args).map((given) => ({ name, args: given }))

function generateExpression(
  root: fc.Arbitrary<string>,
  forms: readonly Form[],
  inner?: fc.Arbitrary<Expression>,
): fc.Arbitrary<Expression> {
  const bracket = fc.oneof(key, position, scalar, ...(inner ? [inner, inner] : [])).map((by) => ({ by }))
  const step = fc.oneof({ weight: 3, arbitrary: key }, { weight: 1, arbitrary: bracket })
  return fc.record({
    path: fc
      .tuple(root, fc.oneof(fc.constant([]), fc.array(step, { maxLength: 1 }), fc.array(step, { maxLength: 4 })))
      .map(([first, steps]) => [first, ...steps]),
    filters: fc.array(fc.oneof(...forms.map(toCall)), { maxLength: inner ? 2 : 1 }),
    prefixed: fc.boolean(),
    blank: fc.constantFrom('', '', ' ', '\n\t'),
  })
}

/** Literals never touch, and none ends in a backslash or a brace, which would change the reference after it. */
const generatePieces = (reference: fc.Arbitrary<Expression>, most: number): fc.Arbitrary<readonly Piece[]> =>
  fc
    .array(fc.tuple(fc.oneof(fc.constant(''), text), fc.option(reference, { freq: 6 })), { maxLength: most })
    .map((pairs) => {
      const found: Piece[] = []
      let literal = ''
      for (const [more, reference] of pairs) {
        literal += more
        if (!reference) continue
        found.push(literal.replace(/[\\{]+$/, ''), reference)
        literal = ''
      }
      return [...found, literal].filter((piece) => piece !== '')
    })

const fieldOrItem = fc.oneof(field, fc.constantFrom('item', 'item', 'index'))
const innerExpression = generateExpression(field, listForms())
const inEach = generateExpression(fieldOrItem, listForms(), generateExpression(fieldOrItem, listForms()))
const FORMS = listForms(innerExpression, generatePieces(inEach, 2).map(printTemplate))

export const filterCall: fc.Arbitrary<Call> = fc.oneof(...FORMS.map(toCall))

/** A call with a value, which is mostly one that its filter serves. */
export const application: fc.Arbitrary<readonly [Json, Call]> = fc.oneof(
  ...FORMS.map((form) => fc.tuple(fc.oneof(form[1], form[1], form[1], value), toCall(form))),
)

export const expression: fc.Arbitrary<Expression> = generateExpression(field, FORMS, innerExpression)

export const pieces: fc.Arbitrary<readonly Piece[]> = generatePieces(expression, 3)

/** A template that is valid. */
export const template: fc.Arbitrary<string> = pieces.map(printTemplate)

const SCRAPS = ['{{', '}}', ...'{}\\a.| ()[]",1-😀', 'state.', 'default', 'trim', 'each("', 'true']

/** Scraps of template syntax in any order. Few of these are valid. */
export const scraps: fc.Arbitrary<string> = fc.string({ unit: fc.constantFrom(...SCRAPS), maxLength: 14, size: 'max' })
