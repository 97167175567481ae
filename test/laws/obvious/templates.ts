// spec/templates.md and spec/filters.md, written for reading rather than speed. Nothing here uses src/.
import { applyFilter } from './filters.js'
import { mapLeaves, parseJson, printed, SCALAR, step, typeOf } from './values.js'

const BLANKS = '[ \\t\\r\\n]*'
const CHAR = '[\\p{L}\\p{M}\\p{Nd}_-]'
const NAME = `[\\p{L}_]${CHAR}*`
const MISFIT = Symbol('does not fit the grammar')

/** Texts and `{path, filters}`, or undefined if a reference does not fit the grammar. A step is a key or `{by}`. */
export function parse(source) {
  let rest = source
  function take(pattern) {
    const [found] = new RegExp(`^(?:${pattern})`, 'u').exec(rest) ?? []
    rest = rest.slice(found?.length ?? 0)
    return found
  }
  const misfit = () => {
    throw MISFIT
  }
  const need = (pattern) => take(pattern) ?? misfit()

  function argument() {
    take(BLANKS)
    const scalar = take(`(?=["\\d-])(?:${SCALAR})|(?:true|false|null)(?!${CHAR})`)
    const found = scalar === undefined ? expression() : parseJson(scalar)
    take(BLANKS)
    return found === undefined ? misfit() : found
  }

  function expression() {
    const path = [need(NAME)]
    for (let mark; (mark = take('[.[]'));) {
      path.push(mark === '.' ? need(`${NAME}|-?[0-9]+`) : { by: argument() })
      if (mark === '[') need('\\]')
    }
    if (path[0] === 'state' && path.length > 1) path.shift()
    if (typeOf(path[0]) === 'object' && typeof path[0].by !== 'string' && !Number.isInteger(path[0].by)) misfit()
    const filters = []
    while (take(`${BLANKS}\\|${BLANKS}`)) {
      const [name, args] = [need(NAME), []]
      if (take(`${BLANKS}\\(`) && !take(`${BLANKS}\\)`))
        do args.push(argument())
        while (need('[,)]') === ',')
      filters.push({ name, args })
    }
    return { path, filters }
  }

  const pieces = []
  const copy = (text) => (typeof pieces.at(-1) === 'string' ? pieces.push(pieces.pop() + text) : pieces.push(text))
  try {
    while (rest !== '')
      if (take('\\\\\\{\\{')) copy('{{')
      else if (!take(`\\{\\{${BLANKS}(?=[\\p{L}_])`)) copy(take('[^]'))
      else {
        pieces.push(expression())
        need(`${BLANKS}\\}\\}`)
      }
  } catch (thrown) {
    if (thrown === MISFIT) return undefined
    throw thrown
  }
  return pieces
}

const valueOf = (argument, state) => (typeOf(argument) === 'object' ? evaluate(argument, state) : argument)

function takeStep(value, written, state) {
  if (typeof written === 'string') return step(value, written)
  const key = valueOf(written.by, state)
  if (Number.isInteger(key)) return step(value, printed(key))
  return typeof key === 'string' && typeOf(value) === 'object' ? step(value, key) : null
}

export function call(value, { name, args }, state) {
  if (name !== 'each')
    return applyFilter(
      name,
      value,
      args.map((argument) => valueOf(argument, state)),
    )
  return typeOf(value) === 'list' ? value.map((item, index) => resolve(args[0], { ...state, item, index })) : null
}

const evaluate = ({ path, filters }, state) =>
  filters.reduce(
    (value, filter) => call(value, filter, state),
    path.reduce((value, written) => takeStep(value, written, state), state),
  )

/** The fields that an argument or a piece names, `item` and `index` among them. */
export function namesIn(piece) {
  if (typeOf(piece) !== 'object') return []
  const inner = piece.filters.flatMap(({ name, args }) => (name === 'each' ? parse(args[0]) : args))
  return [piece.path[0].by ?? piece.path[0], ...[...piece.path.map(({ by }) => by), ...inner].flatMap(namesIn)]
}

export const render = (source, state) =>
  parse(source)
    .map((piece) => (typeof piece === 'string' ? piece : printed(evaluate(piece, state))))
    .join('')

export const resolve = (template, state) =>
  mapLeaves(template, (leaf) => {
    if (typeof leaf !== 'string') return leaf
    const pieces = parse(leaf)
    return pieces.length === 1 && typeof pieces[0] !== 'string' ? evaluate(pieces[0], state) : render(leaf, state)
  })

export const MARKER = '\n\n[truncated]'
export const SEPARATOR = '\n\n---\n\n'
export const tokens = (text) => Math.ceil([...text].length / 4)

export function cut(text, budget) {
  if (tokens(text) <= budget) return text
  if (budget <= 4) return MARKER
  const kept = [...text].slice(0, 4 * (budget - 4))
  const end = kept.findLastIndex((point) => '.!?'.includes(point)) + 1
  return kept.slice(0, end >= Math.floor(0.9 * kept.length) ? end : undefined).join('') + MARKER
}

export function cutChunks(text, budget) {
  if (tokens(text) <= budget) return text
  const chunks = text.split(SEPARATOR)
  const fitting = chunks.findIndex((_, last) => tokens(chunks.slice(0, last + 1).join(SEPARATOR)) > budget)
  if (fitting === 0) return cut(chunks[0], budget)
  const kept = chunks.slice(0, fitting).join(SEPARATOR) + SEPARATOR
  return kept + cut(chunks[fitting], Math.max(1, budget - tokens(kept)))
}
