// Expressions of SMT-LIB, as a graph of plain objects. The constructors fold what is known without a solver.
import type { Provenance } from '../../symbolic/provenance.js'
import type { Shape } from '../../symbolic/shape.js'
import type { MaybeJson } from '../../value/json.js'

/** `Value` is the sort of JSON values, which `script.ts` declares. */
export type Sort = 'Bool' | 'Real' | 'Int' | 'Value'

/** A restriction that a counterexample should meet if it can. One of a higher rank is given up later. */
export interface Preference {
  readonly holds: Expr
  readonly rank: number
  /** It is only needed because a list was not followed to its end. */
  readonly isBound?: boolean
}

export const RANK = { tidy: 0, plain: 1, realisable: 2, exact: 3 } as const

/** What is known of an expression, beside its form. */
export interface Knowledge {
  /** Formulas that are true of real values. The solver is given them only if it is given the expression. */
  readonly axioms?: (self: Expr) => readonly Expr[]
  /** Axioms that slow the solver down, so that it is given them only once it has gone wrong without them. */
  readonly costlyAxioms?: (self: Expr) => readonly Expr[]
  readonly preferences?: (self: Expr) => readonly Preference[]
  /** What a function really gives. `undefined` is missing for the sort `Value`, and otherwise "not defined here". */
  readonly evaluate?: (args: readonly MaybeJson[]) => MaybeJson
  /** The function, of one number, never falls as its argument rises. */
  readonly monotone?: boolean
  /** Of a test whether its argument fits a schema: that schema. */
  readonly shape?: Shape
  /** Of a function that the search can undo: what it makes of its arguments. */
  readonly trace?: (args: readonly Provenance[]) => Provenance
  /** Why the expression may take values in a model that it takes in no run, and what would help. */
  readonly obstacle?: string
}

export interface Expr extends Knowledge {
  /** An `operator` is SMT-LIB's own. A `function` is uninterpreted: the solver knows only its axioms. */
  readonly kind: 'operator' | 'function' | 'variable' | 'literal'
  readonly sort: Sort
  readonly name: string
  readonly args: readonly Expr[]
  /** Of a literal. */
  readonly value?: MaybeJson
}

export const operator = (name: string, sort: Sort, ...args: Expr[]): Expr => ({ kind: 'operator', name, sort, args })

export const call = (name: string, sort: Sort, args: readonly Expr[], knowledge?: Knowledge): Expr => ({
  ...knowledge,
  kind: 'function',
  name,
  sort,
  args,
})

/** A new variable, distinct from every other. */
export const variable = (sort: Sort, knowledge?: Knowledge): Expr => ({
  ...knowledge,
  kind: 'variable',
  name: '',
  sort,
  args: [],
})

export const literal = (sort: Sort, value: MaybeJson, knowledge?: Knowledge): Expr => ({
  ...knowledge,
  kind: 'literal',
  name: '',
  sort,
  args: [],
  value,
})

export const TRUE = literal('Bool', true)
export const FALSE = literal('Bool', false)

export const truth = (holds: boolean): Expr => (holds ? TRUE : FALSE)

/** The exact value of a double. */
export const numeral = (value: number): Expr => literal('Real', value)

export const asNumeral = ({ kind, value }: Expr): number | undefined =>
  kind === 'literal' && typeof value === 'number' ? value : undefined

const isWhole = (number: Expr): boolean => number.sort === 'Int' || Number.isInteger(asNumeral(number))

const numericSort = (a: Expr, b: Expr): Sort => (isWhole(a) && isWhole(b) ? 'Int' : 'Real')

const isOperator = (expr: Expr, name: string): boolean => expr.kind === 'operator' && expr.name === name

export function not(formula: Expr): Expr {
  if (formula.kind === 'literal') return truth(formula === FALSE)
  return (isOperator(formula, 'not') ? formula.args[0] : undefined) ?? operator('not', 'Bool', formula)
}

function connect(name: 'and' | 'or', neutral: Expr, formulas: readonly Expr[]): Expr {
  const parts = new Set(formulas)
  parts.delete(neutral)
  const isNegated = (part: Expr): boolean => isOperator(part, 'not') && part.args.some((inner) => parts.has(inner))
  const args = [...parts]
  if (parts.has(not(neutral)) || args.some(isNegated)) return not(neutral)
  return args.length > 1 ? { kind: 'operator', name, sort: 'Bool', args } : (args[0] ?? neutral)
}

export const all = (formulas: readonly Expr[]): Expr => connect('and', TRUE, formulas)
export const and = (...formulas: Expr[]): Expr => all(formulas)

/** Two branches that meet again, `(g and c) or (g and not c)`, are `g`. This keeps the conditions of paths short. */
export function some(formulas: readonly Expr[]): Expr {
  const either = connect('or', FALSE, formulas)
  const [a, b] = either.args
  if (!isOperator(either, 'or') || either.args.length > 2 || !a || !b) return either
  const [shared] = a.args
  if (!isOperator(a, 'and') || !isOperator(b, 'and') || !shared || shared !== b.args[0]) return either
  return and(shared, connect('or', FALSE, [all(a.args.slice(1)), all(b.args.slice(1))]))
}
export const or = (...formulas: Expr[]): Expr => some(formulas)

export const implies = (premise: Expr, conclusion: Expr): Expr => or(not(premise), conclusion)

export function ite(condition: Expr, then: Expr, otherwise: Expr): Expr {
  if (condition === TRUE || then === otherwise) return then
  if (condition === FALSE) return otherwise
  if (then.sort === 'Bool') return or(and(condition, then), and(not(condition), otherwise))
  if (then.sort === 'Value') return operator('ite', 'Value', condition, then, otherwise)
  // A total that many branches may add to becomes one sum, whose bounds the solver sees without trying each branch.
  for (const [base, a] of listSplits(then))
    for (const [other, b] of listSplits(otherwise)) if (base === other) return add(base, pickNumber(condition, a, b))
  return operator('ite', numericSort(then, otherwise), condition, then, otherwise)
}

/** The ways to read a number as an expression plus a constant. */
function listSplits(number: Expr): [Expr, number][] {
  const [base, addend] = number.args
  const sign = isOperator(number, '+') ? 1 : isOperator(number, '-') ? -1 : 0
  const constant = addend && sign !== 0 ? asNumeral(addend) : undefined
  const itself: [Expr, number] = [number, 0]
  return base && constant !== undefined ? [itself, [base, sign * constant]] : [itself]
}

const pickNumber = (condition: Expr, a: number, b: number): Expr => ({
  ...ite(condition, numeral(a), numeral(b)),
  axioms: (self) => [between(Math.min(a, b), self, Math.max(a, b))],
})

const comparison =
  (name: string, holds: (a: number, b: number) => boolean) =>
  (a: Expr, b: Expr): Expr => {
    const [left, right] = [asNumeral(a), asNumeral(b)]
    if (left !== undefined && right !== undefined) return truth(holds(left, right))
    return a === b ? truth(holds(0, 0)) : operator(name, 'Bool', a, b)
  }

export const eq = comparison('=', (a, b) => a === b)
export const lt = comparison('<', (a, b) => a < b)
export const lte = comparison('<=', (a, b) => a <= b)

export const between = (low: number, number: Expr, high: number): Expr =>
  and(lte(numeral(low), number), lte(number, numeral(high)))

/** Arithmetic on real numbers, with no rounding. It is folded only where doubles are exact. */
const arithmetic =
  (name: string, apply: (a: number, b: number) => number) =>
  (a: Expr, b: Expr): Expr => {
    const [left = NaN, right = NaN] = [asNumeral(a), asNumeral(b)]
    const result = apply(left, right)
    return [left, right, result].every(Number.isSafeInteger) ? numeral(result) : operator(name, numericSort(a, b), a, b)
  }

export const add = arithmetic('+', (a, b) => a + b)
export const subtract = arithmetic('-', (a, b) => a - b)
export const multiply = arithmetic('*', (a, b) => a * b)
export const divide = (a: Expr, b: Expr): Expr => operator('/', 'Real', a, b)

export const ZERO = numeral(0)
export const ONE = numeral(1)

export const abs = (number: Expr): Expr => ite(lt(number, ZERO), subtract(ZERO, number), number)

/** How many of the formulas hold. */
export const count = (formulas: readonly Expr[]): Expr =>
  formulas.reduce((sum, formula) => add(sum, ite(formula, ONE, ZERO)), ZERO)

/** Enough to make a number an integer, but not to keep it from being one. */
export const makeInteger = (number: Expr, knowledge?: Knowledge): Expr =>
  eq(number, call('floor', 'Int', [number], knowledge))

/** SMT-LIB's own `is_int` makes Z3 search for integers even where nothing needs one. */
export function isInteger(number: Expr): Expr {
  const known = asNumeral(number)
  if (known !== undefined) return truth(Number.isInteger(known))
  if (number.sort === 'Int') return TRUE
  return makeInteger(number, { costlyAxioms: (floor) => [lte(floor, number), lt(number, add(floor, ONE))] })
}
