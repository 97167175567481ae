// The opt-in fast path: a template as one generated function, in which each look-up has its own inline cache.
// A template's texts and names enter the source only through `JSON.stringify`; its filters are passed in as functions.
import { follow, isPlain, type Segment } from '../value/path.js'
import { type Compiled, insertOf, type CompileOptions, transformsOf } from './compile.js'
import type { Part, Reference } from './syntax.js'

/** Beyond this the engine would not optimise the function, and might not parse it. */
const MOST_PARTS = 1000

/** Renders as `compileText` does, without locals. Undefined where code cannot be generated. */
export function generateText(parts: readonly Part[], style: CompileOptions): Compiled<string> | undefined {
  if (parts.length > MOST_PARTS) return undefined
  const passed: unknown[] = []
  const pass = (value: unknown): string => `p${passed.push(value) - 1}`

  function step(segment: Segment, position: number): string {
    const member = `[${JSON.stringify(segment.key)}]`
    if (!isPlain(segment)) return `v = ${pass(follow)}(v, ${pass([segment])})`
    return position === 0 ? `v = v${member}` : `v = typeof v === "object" && v !== null ? v${member} : undefined`
  }

  function lines(reference: Reference): string[] {
    const insert = insertOf(reference, style)
    const printed = `${pass(insert)}(v)`
    return [
      'v = state',
      ...reference.path.map(step),
      ...transformsOf(reference, style).map((transform) => `v = ${pass(transform)}(v)`),
      `text += ${insert === style.language.print ? `typeof v === "string" ? v : ${printed}` : printed}`,
    ]
  }

  const body = parts.flatMap((part) =>
    part.kind === 'reference' ? lines(part) : part.kind === 'literal' ? [`text += ${JSON.stringify(part.text)}`] : [],
  )
  const source = `"use strict"; return (state) => { let v, text = "";\n${body.join(';\n')};\nreturn text }`
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- the one place that generates code, and only on request
    const make = new Function(passed.map((_, index) => `p${index}`).join(), source) as (
      ...values: unknown[]
    ) => Compiled<string>
    return make(...passed)
  } catch {
    return undefined
  }
}
