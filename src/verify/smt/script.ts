// Writes expressions as SMT-LIB commands. Equal expressions are written once, and bring their axioms with them.
import { isList, type Json, type MaybeJson } from '../../value/json.js'
import type { Expr, Preference } from './expression.js'
import { toRational } from './rational.js'

// A text, a list or an object is only a number that tells it from the others. What matters about it, such as its
// length or its members, is given by functions.
const PRELUDE = `(set-option :produce-unsat-cores true)
(declare-datatypes ((Value 0)) (((missing) (null) (boolean (boolean-of Bool)) (number (number-of Real))
  (text (text-id Int)) (list (list-id Int)) (object (object-id Int)))))`

/** A longer expression gets a name. */
const LONGEST_INLINE = 60

export interface Script {
  /** All the commands so far. */
  readonly commands: readonly string[]
  /** One of each expression that the solver has been told of. */
  readonly expressions: readonly Expr[]
  readonly preferences: readonly Preference[]
  /** The literals among the texts, lists and objects, by the way that the solver prints them. */
  readonly constants: ReadonlyMap<string, Json>
  /** Gives the SMT-LIB text of an expression, after adding the commands that it needs. */
  readonly write: (expr: Expr) => string
  /** As `write`, but gives a name, which is what the solver takes as an assumption. */
  readonly name: (formula: Expr) => string
  /** The costly axioms that have not been given out yet. */
  readonly takeCostlyAxioms: () => Expr[]
  readonly assert: (formula: Expr) => void
}

function writeNumber(double: number): string {
  const [numerator, denominator] = toRational(Math.abs(double))
  const size = denominator === 1n ? `${numerator}` : `(/ ${numerator}.0 ${denominator}.0)`
  return double < 0 ? `(- ${size})` : size
}

export function createScript(): Script {
  const commands = [PRELUDE]
  const expressions: Expr[] = []
  const preferences: Preference[] = []
  const constants = new Map<string, Json>()
  const written = new Map<Expr, string>()
  const names = new Map<string, string>()
  const [seen, explained] = [new Set<string>(), new Set<string>()]
  const axioms: Expr[] = []
  const withheld: Expr[] = []

  function intern(key: string, create: (id: number) => string): string {
    const name = names.get(key) ?? create(names.size)
    names.set(key, name)
    return name
  }

  // `define-fun` would be the natural command, but Z3 takes quadratic time over a chain of them.
  const define = (text: string, { sort }: Expr): string =>
    intern(text, (id) => {
      commands.push(`(declare-const d${id} ${sort})(assert (= d${id} ${text}))`)
      return `d${id}`
    })

  function writeValue(value: MaybeJson): string {
    if (value === undefined || value === null) return value === null ? 'null' : 'missing'
    if (typeof value === 'boolean') return `(boolean ${value})`
    if (typeof value === 'number') return `(number ${writeNumber(value)})`
    return intern(`value ${JSON.stringify(value)}`, (id) => {
      const text = `(${typeof value === 'string' ? 'text' : isList(value) ? 'list' : 'object'} ${id})`
      constants.set(text, value)
      return text
    })
  }

  function writeNode(expr: Expr): string {
    const { kind, name, sort, value } = expr
    const args = expr.args.map((arg) => written.get(arg)).join(' ')
    switch (kind) {
      case 'literal':
        return sort === 'Value' ? writeValue(value) : typeof value === 'number' ? writeNumber(value) : `${!!value}`
      case 'operator':
        return `(${name} ${args})`
      case 'variable':
        commands.push(`(declare-const v${written.size} ${sort})`)
        return `v${written.size}`
      case 'function': {
        const domain = expr.args.map((arg) => (arg.sort === 'Int' ? 'Real' : arg.sort)).join(' ')
        const declared = intern(`function ${domain} ${name}`, (id) => {
          commands.push(`(declare-fun f${id} (${domain}) ${sort})`)
          return `f${id}`
        })
        return `(${declared} ${args})`
      }
    }
  }

  function record(expr: Expr): void {
    const full = writeNode(expr)
    const text = full.length > LONGEST_INLINE ? define(full, expr) : full
    written.set(expr, text)
    if (seen.size < seen.add(text).size) expressions.push(expr)
    if (!(expr.axioms ?? expr.costlyAxioms ?? expr.preferences) || explained.size === explained.add(text).size) return
    axioms.push(...(expr.axioms?.(expr) ?? []))
    if (expr.costlyAxioms) withheld.push(expr)
    preferences.push(...(expr.preferences?.(expr) ?? []))
  }

  /** Without recursion, as the condition of a long path is a deep expression. */
  function visit(root: Expr): string {
    for (let stack = [root], top; (top = stack.at(-1));) {
      const waiting = written.has(top) ? [] : top.args.filter((arg) => !written.has(arg))
      for (const arg of waiting) stack.push(arg)
      if (waiting.length > 0) continue
      if (!written.has(top)) record(top)
      stack.pop()
    }
    return written.get(root) ?? ''
  }

  function write(expr: Expr): string {
    const text = visit(expr)
    for (let axiom; (axiom = axioms.pop());) commands.push(`(assert ${visit(axiom)})`)
    return text
  }

  return {
    commands,
    expressions,
    preferences,
    constants,
    write,
    name: (formula) => define(write(formula), formula),
    takeCostlyAxioms: () => withheld.splice(0).flatMap((expr) => expr.costlyAxioms?.(expr) ?? []),
    assert: (formula) => void commands.push(`(assert ${write(formula)})`),
  }
}
