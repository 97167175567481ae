// The opt-in fast path: a text as one generated function, in which each look-up and each call has its own inline cache.
// It does what `evaluate.ts` does. A template's texts and names enter the source only through `JSON.stringify`; all
// else is passed in as a value.
import { type Call, isComputed, type Read, type Text } from './evaluate.js'
import { isFailure } from './failure.js'
import { spend } from './work.js'

/** Beyond this the engine would not optimise the function, and might not parse it. */
const MOST_SLOTS = 500

const writeStep = (key: string | undefined, ofObject?: boolean): string =>
  key === undefined
    ? ''
    : `v = ${ofObject ? '' : 'typeof v != "object" || Array.isArray(v) ? void 0 : '}v?.[${JSON.stringify(key)}];`

const writeLiteral = (text: string): string => text && `t += ${JSON.stringify(text)};`

/** Undefined where code cannot be generated. In the code, `s` is the scope, `v` a value and `t` the text. */
export function generate({ slots, tail, print }: Text): Read<string> | undefined {
  if (slots.length > MOST_SLOTS) return undefined
  const passed: unknown[] = []
  const pass = (value: unknown): string => `p${passed.push(value) - 1}`
  const writeCheck = (name: string): string => `if (${pass(isFailure)}(${name})) return ${name};`

  function writeCall({ apply, work, args }: Call, position: number): string {
    let reads = position > 0 ? writeCheck('v') : ''
    let misfits = ''
    const given = args.map((argument, at) => {
      if (!isComputed(argument)) return pass(argument)
      reads += `var a${at} = ${pass(argument)}(s); ${writeCheck(`a${at}`)}`
      misfits += `a${at} === undefined ? null : `
      return `a${at}`
    })
    const call = `(v, ${given.join()})`
    return `${reads} v = ${misfits}${work ? `${pass(spend)}(s.meter, ${pass(work)}${call}) ?? ` : ''}${pass(apply)}${call};`
  }

  const body = slots.map(
    ({ before, expression: { root, field, member, calls } }) =>
      `v = s.${root}; ${writeStep(field, root === 'state')}${writeStep(member)}${calls.map(writeCall).join('')}
if (typeof v != "string" && typeof (v = ${pass(print)}(v, s)) != "string") return v;
${writeLiteral(before)} t += v;`,
  )
  const source = `"use strict"; return (s) => { let v, t = ""; ${body.join('')}${writeLiteral(tail)} return t }`
  try {
    // eslint-disable-next-line @typescript-eslint/no-implied-eval -- the one place that generates code, and only on request
    const make = new Function(passed.map((_, index) => `p${index}`).join(), source) as (
      ...values: unknown[]
    ) => Read<string>
    return make(...passed)
  } catch {
    return undefined
  }
}
