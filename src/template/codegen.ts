// The opt-in fast path: a text as one generated function, in which each look-up and each call has its own inline cache.
// It does what `evaluate.ts` does. A template's texts and names enter the source only through `JSON.stringify`; all
// else is passed in as a value.
import { type Call, isComputed, type Read, type Text } from './evaluate.js'
import { isFailure } from './failure.js'
import { spend } from './work.js'

/** Beyond this the engine would not optimise the function, and might not parse it. */
const MOST_SLOTS = 500

const writeStep = (key: string | undefined): string =>
  key ? `v = typeof v === "object" && v !== null ? v[${JSON.stringify(key)}] : undefined;` : ''

/** Undefined where code cannot be generated. */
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
      reads += `var a${at} = ${pass(argument)}(s, m); ${writeCheck(`a${at}`)}`
      misfits += `a${at} === undefined ? null : `
      return `a${at}`
    })
    const call = `(v, ${given.join()})`
    return `${reads} v = ${misfits}${work ? `${pass(spend)}(m, ${pass(work)}${call}) ?? ` : ''}${pass(apply)}${call};`
  }

  const body = slots.map(
    ({ before, expression: { root, field, member, calls } }) =>
      `v = s[${root}]; ${writeStep(field)}${writeStep(member)}${calls.map(writeCall).join('')}
if (typeof v != "string" && typeof (v = ${pass(print)}(v, m)) != "string") return v;
t = t + ${JSON.stringify(before)} + v;`,
  )
  const source = `return (s, m) => { let v, t = ""; ${body.join('')} return t + ${JSON.stringify(tail)} }`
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
