// Tests a regular expression in time proportional to the text, by Thompson's construction: all the ways to match are
// followed together, where JavaScript's own engine tries them in turn and may take years. The libraries that do this
// are each larger than the whole core. Single characters and anchors are still tested by the engine's own RegExp.

/** A state of the automaton. It moves on to `next` if its test passes; one with `character` moves over that. */
interface State {
  readonly character?: RegExp
  readonly assertion?: RegExp | Lookaround
  readonly next: State[]
}

interface Lookaround {
  readonly start: State
  readonly isAhead: boolean
  readonly isNegative: boolean
}

/** A part of a pattern: how many states it needs, and how to build them in front of what follows it. */
interface Part {
  readonly size: number
  readonly build: (next: State, backwards: boolean) => State
}

const MOST_STATES = 50_000
const MOST_NESTING = 100

const ACCEPT: State = { next: [] }
const UNSUPPORTED: Part = { size: Infinity, build: (next) => next }

const TOKEN =
  /\[(?:\\.|[^\]\\])*\]|\\(?:[pPu]\{.*?\}|u[dD][89abAB]..\\u[dD][c-fC-F]..|u....|x..|c.|.)|\((?:\?(?:<?[=!]|<.*?>|.*?:))?|(?:[*+?]|\{.*?\})\??|./gsu

const sumSizes = (parts: readonly Part[]): number => parts.reduce((sum, { size }) => sum + size, 1)

const sequence = (parts: readonly Part[]): Part => ({
  size: sumSizes(parts),
  build: (next, backwards) =>
    (backwards ? parts : parts.toReversed()).reduce((rest, part) => part.build(rest, backwards), next),
})

const alternatives = (parts: readonly Part[]): Part => ({
  size: sumSizes(parts),
  build: (next, backwards) => ({ next: parts.map((part) => part.build(next, backwards)) }),
})

function repeat(part: Part, quantifier: string): Part {
  const bounds = { '*': '0,', '+': '1,', '?': '0,1' }[quantifier.charAt(0)] ?? quantifier.replace(/[{}?]/g, '')
  const [least = 0, most = least] = bounds.split(',').map((bound) => (bound === '' ? Infinity : Number(bound)))
  return {
    size: (part.size + 1) * (most === Infinity ? least + 1 : Math.max(most, 1)),
    build(next, backwards) {
      let state: State = { next: [next] }
      if (most === Infinity) state.next.push(part.build(state, backwards))
      else for (let count = least; count < most; count++) state = { next: [next, part.build(state, backwards)] }
      for (let count = 0; count < least; count++) state = part.build(state, backwards)
      return state
    },
  }
}

/** A lookahead is matched backwards, so that one scan of the text finds every place at which it holds. */
function lookaround(inner: Part, opening: string): Part {
  const isAhead = !opening.includes('<')
  let assertion: Lookaround | undefined
  return {
    size: inner.size + 1,
    build(next) {
      assertion ??= { start: inner.build(ACCEPT, isAhead), isAhead, isNegative: opening.endsWith('!') }
      return { assertion, next: [next] }
    },
  }
}

function atom(token: string): Part {
  if (/^\\[1-9k]/.test(token)) return UNSUPPORTED
  const test = { [/^(\^|\$|\\b|\\B)$/.test(token) ? 'assertion' : 'character']: new RegExp(token, 'uy') }
  return { size: 1, build: (next) => ({ ...test, next: [next] }) }
}

/** Reads up to the end of a group. `tokens` is in reverse order, and is used up. */
function parse(tokens: string[], depth: number): Part {
  if (depth > MOST_NESTING) return UNSUPPORTED
  let parts: Part[] = []
  const choices = [parts]
  for (let token = tokens.pop(); token !== undefined && token !== ')'; token = tokens.pop())
    if (token === '|') choices.push((parts = []))
    else if (/^[*+?{]/.test(token)) parts.push(repeat(parts.pop() ?? UNSUPPORTED, token))
    else if (!token.startsWith('(')) parts.push(atom(token))
    else {
      const inner = parse(tokens, depth + 1)
      const hasFlags = /^\(\?.+:$/.test(token)
      parts.push(hasFlags ? UNSUPPORTED : /[=!]$/.test(token) ? lookaround(inner, token) : inner)
    }
  return alternatives(choices.map(sequence))
}

function testAt(expression: RegExp, text: string, index: number): boolean {
  expression.lastIndex = index
  return expression.test(text)
}

function matches(start: State, text: string): boolean {
  const tables = new Map<Lookaround, Uint8Array>()

  function holds(assertion: RegExp | Lookaround, index: number): boolean {
    if (assertion instanceof RegExp) return testAt(assertion, text, index)
    const table = tables.get(assertion) ?? scan(assertion.start, assertion.isAhead)
    tables.set(assertion, table)
    return (table[index] === 1) !== assertion.isNegative
  }

  /** Marks each index at which a match ends, wherever it began. */
  function scan(first: State, backwards: boolean): Uint8Array {
    const ends = new Uint8Array(text.length + 1)
    const seenAt = new Map<State, number>()
    let states: State[] = []
    for (let index = backwards ? text.length : 0; index >= 0 && index <= text.length;) {
      const width = (text.codePointAt(backwards ? index - 2 : index) ?? 0) > 0xffff ? 2 : 1
      const following = backwards ? index - width : index + width
      const moved: State[] = []
      for (let state: State | undefined = first; state; state = states.pop()) {
        if (seenAt.get(state) === index) continue
        seenAt.set(state, index)
        const { character, assertion, next } = state
        if (state === ACCEPT) ends[index] = 1
        else if (
          character ? testAt(character, text, Math.min(index, following)) : !assertion || holds(assertion, index)
        )
          for (const target of next) (character ? moved : states).push(target)
      }
      states = moved
      index = following
    }
    return ends
  }

  return scan(start, false).includes(1)
}

export interface Pattern {
  readonly test: (text: string) => boolean
  /** Each character may cost a visit to each. Infinity for a backreference, inline flags or a vast repetition, which are left to the engine's own RegExp. */
  readonly states: number
}

/** As `new RegExp(source, 'u')`, and throws as that does. */
export function compilePattern(source: string): Pattern {
  const native = new RegExp(source, 'u')
  const { size, build } = parse((source.match(TOKEN) ?? []).toReversed(), 0)
  if (size > MOST_STATES) return { test: (text) => native.test(text), states: Infinity }
  let start: State | undefined
  return { test: (text) => matches((start ??= build(ACCEPT, false)), text), states: size }
}
