import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser'
import { messageOf } from '../value/fault.js'
import type { DocumentPath } from '../value/finding.js'
import { quote } from '../value/json.js'
import { mayHoldLargeInteger, parseJson } from '../value/parse-json.js'
import { indexed } from './indexed.js'
import type { Extent, Parsed, Reject } from './parser.js'

/** The parser recurses, so a text that nests very deep has no tree. */
function parseLocated(text: string, errors: ParseError[] = []): Node | undefined {
  try {
    return parseTree(text, errors, { disallowComments: true })
  } catch {
    return undefined
  }
}

function explain(text: string, { error, offset }: ParseError): string {
  const found = text.charAt(offset)
  const name = printParseErrorCode(error)
  if (name === 'InvalidCommentToken') return 'JSON has no comments. Remove it, or write the file as YAML.'
  if (/[}\]]/.test(found) && text.slice(0, offset).trimEnd().endsWith(','))
    return `JSON allows no comma before "${found}".`
  if (/['‘’“”]/.test(found)) return 'Text in JSON goes in straight double quotes (").'
  if (offset >= text.trimEnd().length) return 'The JSON ends too soon: a bracket is not closed.'
  return `This is not JSON: ${name.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase()}.`
}

/** `JSON.parse` keeps the last of two equal keys in silence. The text is known to be JSON. */
function rejectRepeatedKeys(text: string, reject: Reject): void {
  const scanner = createScanner(text, true)
  const open: Set<string>[] = []
  let last = { key: '', offset: 0 }
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const offset = scanner.getTokenOffset()
    const first = text[offset]
    if (first === '"') last = { key: scanner.getTokenValue(), offset }
    else if (first === '{') open.push(new Set())
    else if (first === '}') open.pop()
    else if (first === ':') {
      if (open.at(-1)?.has(last.key))
        reject(last.offset, `The key ${quote(last.key)} is repeated. Remove one of the two.`)
      open.at(-1)?.add(last.key)
    }
  }
}

const findMember = indexed(({ children = [] }: Node) =>
  children.map(({ children: [key, value] = [] }) => [key?.value, value]),
)

function findExtent(tree: Node | undefined, place: DocumentPath): Extent {
  if (!tree) return { start: 0, end: 1, exact: false }
  let [node, depth] = [tree, 0]
  for (const step of place) {
    const inner = node.type === 'object' ? findMember(node, step) : node.children?.[Number(step)]
    if (!inner) break
    ;[node, depth] = [inner, depth + 1]
  }
  const key = node.parent?.type === 'property' ? node.parent.offset : undefined
  return { start: node.offset, end: node.offset + node.length, key, exact: depth === place.length }
}

export function parse(text: string, reject: Reject): Parsed {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (thrown) {
    const errors: ParseError[] = []
    parseLocated(text, errors)
    reject(errors[0]?.offset ?? 0, errors[0] ? explain(text, errors[0]) : `This is not JSON: ${messageOf(thrown)}`)
  }
  rejectRepeatedKeys(text, reject)
  let tree: { readonly root: Node | undefined } | undefined
  const exactValue = mayHoldLargeInteger(text) ? parseJson(text) : value
  return { value, exactValue, locate: (place) => findExtent((tree ??= { root: parseLocated(text) }).root, place) }
}
