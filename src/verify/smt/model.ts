// Reads what the solver prints: S-expressions, and the values of a model.
import type { Expr } from './expression.js'
import type { Rational } from './rational.js'

export type SExpression = string | readonly SExpression[]

export function parseOutput(output: string): SExpression[] {
  const open: SExpression[][] = [[]]
  for (const [token] of output.matchAll(/"(?:[^"]|"")*"|[()]|[^\s()]+/g)) {
    if (token === '(') open.push([])
    else {
      const finished = token === ')' ? open.pop() : token
      if (finished !== undefined) open.at(-1)?.push(finished)
    }
  }
  return open[0] ?? []
}

export const show = (printed: SExpression): string =>
  typeof printed === 'string' ? printed : `(${printed.map(show).join(' ')})`

/** Undefined for an irrational number, which a product of unknowns can give. */
export function readRational(printed: SExpression | undefined): Rational | undefined {
  if (typeof printed === 'string') {
    const digits = /^(\d+)(?:\.0)?$/.exec(printed)?.[1]
    return digits === undefined ? undefined : [BigInt(digits), 1n]
  }
  const [head, first, second] = printed ?? []
  const [a, b] = [first && readRational(first), second && readRational(second)]
  if (head === '-' && a) return [-a[0], a[1]]
  return head === '/' && a && b ? [a[0] * b[1], a[1] * b[0]] : undefined
}

/** The values that the solver chose. */
export interface Model {
  /** The expressions that it was asked about. */
  readonly expressions: readonly Expr[]
  readonly valueOf: (expr: Expr) => SExpression | undefined
}

export const isTrueIn = (model: Model, formula: Expr): boolean => model.valueOf(formula) === 'true'
