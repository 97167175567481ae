// YAML 1.2, so `no` is text. Keys are always text, so `true:` is a label.
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  type YAMLError,
  type YAMLMap,
} from 'yaml'
import { messageOf } from '../value/fault.js'
import type { DocumentPath } from '../value/finding.js'
import { quote } from '../value/json.js'
import { MAX_NESTING } from '../value/measure.js'
import { isLargeInteger, mayHoldLargeInteger } from '../value/parse-json.js'
import { indexed } from './indexed.js'
import type { Extent, Parsed, Reject } from './parser.js'

function explain(text: string, { code, message, pos }: YAMLError): string {
  if (code === 'MULTIPLE_DOCS') return 'A second YAML document begins here. Keep one in each file.'
  const line = text.slice(text.lastIndexOf('\n', pos[0]) + 1).split('\n', 1)[0] ?? ''
  return /[:-]\s+\{\{/.test(line)
    ? 'In YAML, a text that starts with "{{" must be in quotes.'
    : `This is not YAML: ${message}.`
}

/** The library's own test for repeated keys is quadratic. */
function rejectFaults(document: Document, reject: Reject): void {
  const anchors = new Set<string | undefined>()
  visit(document, {
    Node(_, node) {
      if (!isAlias(node)) anchors.add(node.anchor)
      else if (!anchors.has(node.source))
        reject(
          node.range?.[0] ?? 0,
          `No anchor ${quote(node.source)} comes before this alias. Put a text that starts with "*" in quotes.`,
        )
      const seen = new Set<unknown>()
      for (const { key } of isMap(node) ? node.items : []) {
        if (!isScalar(key)) continue
        if (seen.has(key.value))
          reject(key.range?.[0] ?? 0, `The key ${quote(String(key.value))} is repeated. Remove one of the two.`)
        seen.add(key.value)
      }
    },
  })
}

const findPair = indexed(({ items }: YAMLMap) => items.map((pair) => [isScalar(pair.key) && pair.key.value, pair]))

function findExtent(document: Document, place: DocumentPath): Extent {
  let node: unknown = document.contents
  let extent: Extent = { start: document.contents?.range?.[0] ?? 0, end: 0, exact: false }
  for (const step of place) {
    const pair = isMap(node) ? findPair(node, step) : undefined
    node = isSeq(node) ? node.items[Number(step)] : pair?.value
    if (!isNode(node) || !node.range) return extent
    extent = {
      start: node.range[0],
      end: node.range[1],
      key: isNode(pair?.key) ? pair.key.range?.[0] : undefined,
      exact: false,
    }
  }
  return { ...extent, exact: true }
}

/** Turns each large integer of a document into its decimal text. YAML allows a plus sign and leading zeros. */
function keepLargeIntegers(document: Document): Document {
  visit(document, {
    Scalar(_, node) {
      const digits = node.source?.replace(/^(?:\+|(-))?0*/, '$1') ?? ''
      if (typeof node.value === 'number' && isLargeInteger(digits)) node.value = digits
    },
  })
  return document
}

const MOST_COPIES = 100_000

export function parse(text: string, reject: Reject): Parsed {
  const document = parseDocument(text, {
    schema: 'core',
    stringKeys: true,
    uniqueKeys: false,
    merge: true,
    prettyErrors: false,
  })
  const [error] = [...document.errors, ...document.warnings]
  if (error?.code === 'RESOURCE_EXHAUSTION')
    reject(error.pos[0], `This nests too deep; the limit is ${MAX_NESTING} levels.`, 'LIMIT_EXCEEDED')
  if (error) reject(error.pos[0], explain(text, error))
  rejectFaults(document, reject)
  try {
    const options = { maxAliasCount: MOST_COPIES }
    const value: unknown = document.toJS(options)
    const exactValue: unknown = mayHoldLargeInteger(text) ? keepLargeIntegers(document).toJS(options) : value
    return { value, exactValue, locate: (place) => findExtent(document, place) }
  } catch (thrown) {
    if (messageOf(thrown).startsWith('Excessive alias count'))
      reject(0, `Its aliases make more than ${MOST_COPIES} copies of one value. Nest fewer of them.`, 'LIMIT_EXCEEDED')
    return reject(0, `This YAML cannot be read: ${messageOf(thrown)}.`)
  }
}
