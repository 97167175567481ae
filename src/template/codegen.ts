// The opt-in fast path: a template as one generated function, in which each look-up has its own inline cache.
// A template's texts and names enter the source only through `JSON.stringify`; all else is passed in as a value.
import { follow, isPlain, type Segment } from '../value/path.js'
import { checkLength, type Closure, compileExpression, compileInsert, isSimple } from './closures.js'
import { type Compiled, type CompileOptions, guard } from './compile.js'
import { findFilter } from './filter.js'
import { decodeConstant } from './problems.js'
import { type FilterCall, isSegment, type Part, type Reference, type Scalar } from './syntax.js'

/** Beyond this the engine would not optimise the function, and might not parse it. */
const MOST_PARTS = 1000

/** Renders as `compileText` does, without locals. Undefined where code cannot be generated. */
export function generateText(parts: readonly Part[], options: CompileOptions): Compiled<string> | undefined {
  if (parts.length > MOST_PARTS) return undefined
  const passed: unknown[] = []
  const pass = (value: unknown): string => `p${passed.push(value) - 1}`

  function writeStep(segment: Segment, position: number): string {
    const member = `[${JSON.stringify(segment.key)}]`
    if (!isPlain(segment)) return `v = ${pass(follow)}(v, ${pass([segment])})`
    return position === 0 ? `v = v${member}` : `v = typeof v === "object" && v !== null ? v${member} : undefined`
  }

  function writeCall({ name, args }: FilterCall, position: number): string {
    const { apply, parameters } = findFilter(options.language.filters, name, args.length) ?? {}
    const constants = args.map((constant, at) => pass(decodeConstant(parameters?.[at], constant as Scalar)))
    return `v = ${pass(apply)}(${[position === 0 ? 'v' : `${pass(checkLength)}(v)`, ...constants].join()})`
  }

  function writeReference(reference: Reference): string[] {
    const insert = compileInsert(reference, options)
    const printed = `${pass(insert)}(v)`
    const read = isSimple(reference, options)
      ? ['v = state', ...reference.path.filter(isSegment).map(writeStep), ...reference.filters.map(writeCall)]
      : [`v = ${pass(compileExpression(reference, options))}(state, scope)`]
    return [
      ...read,
      `text += ${insert === options.language.print ? `typeof v === "string" ? v : ${printed}` : printed}`,
    ]
  }

  const body = parts.flatMap((part) =>
    part.kind === 'reference'
      ? writeReference(part)
      : part.kind === 'literal'
        ? [`text += ${JSON.stringify(part.text)}`]
        : [],
  )
  const source = `"use strict"; return (state, scope) => { let v, text = "";\n${body.join(';\n')};\nreturn text }`
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- the one place that generates code, and only on request
    const make = new Function(passed.map((_, index) => `p${index}`).join(), source) as (
      ...values: unknown[]
    ) => Closure<string>
    return guard(make(...passed))
  } catch {
    return undefined
  }
}
