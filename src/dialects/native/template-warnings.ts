// TEMPLATE_SUSPECT: text in a setting that is valid, but will not do what it seems to.
import type { Lookup, Term } from '../../analysis/facts.js'
import { resultType } from '../../analysis/terms.js'
import type { Readers } from '../../nodes/define.js'
import { fieldOf, type FieldType, type Schema } from '../../state/field.js'
import type { DocumentPath, Span } from '../../value/finding.js'
import { isList, isObject, type Json, type MaybeJson, quote } from '../../value/json.js'
import type { ParsedNode } from './parse-nodes.js'
import type { Report } from './report.js'

type WrittenNode = Pick<ParsedNode, 'type' | 'at' | 'written'>

/** A block of Handlebars, Mustache, Jinja or Liquid. */
const BLOCK = /(?<!\\)\{\{~? ?[#^>] ?[a-z_]\w*|\{%-? ?(?:if|unless|for|case|set|assign|include)\b/i
/** A reference as n8n, Go or Handlebars write it. It does not begin with a letter, so it is plain text here (TPL-3). */
const FOREIGN_REFERENCE = /(?<!\\)\{\{-? ?[$.@][a-z_][\w.]*/i
const REFERENCE = /(?<!\\)\{\{\s*[a-z_]/i

const MOST_IN_NODE = 50

function explainText(text: string): { message: string; span: Span } | undefined {
  const block = BLOCK.exec(text)
  const found = block ?? FOREIGN_REFERENCE.exec(text)
  if (!found) return undefined
  const [written] = found
  const advice = !block
    ? 'A reference begins with the name of a field, as in {{order.id}}.'
    : /each|for/.test(written)
      ? 'There are no blocks. For a list, write {{items | each("- {{item}}") | join("\\n")}}.'
      : 'There are no blocks, so all that is in this one always goes out. Write {{vip | if("some text")}}.'
  const escape = written.startsWith('{{') ? ' If it is meant as text, write \\{{.' : ''
  const span = { start: found.index, end: found.index + written.length }
  return { message: `${quote(written)} is plain text. ${advice}${escape}`, span }
}

function findType({ kind, path, filters }: Lookup, schema: Schema): FieldType {
  const declared = kind === 'state' && path.length === 1 ? fieldOf(schema, path[0]?.key ?? '')?.type : undefined
  return filters.reduce((type, call) => resultType(call, type, ['any']), declared ?? 'any')
}

/** A reference in JSON that is written as text, whose value may break it: any text, unless `json` has quoted it. */
function findUnescaped(term: Term, schema: Schema): Lookup | undefined {
  const parts = term.kind === 'text' ? term.parts : []
  const [first] = parts
  if (first?.kind !== 'constant' || typeof first.value !== 'string' || !/^\s*[{[]/.test(first.value)) return undefined
  return parts.find(
    (part): part is Lookup =>
      part.kind === 'state' &&
      !['json', 'url'].includes(part.filters.at(-1)?.name ?? '') &&
      ['string', 'any'].includes(findType(part, schema)),
  )
}

/** Whether the text of a setting is taken as JSON by whoever gets it. */
function isReadAsJson({ type, written }: WrittenNode, [setting]: DocumentPath, text: string): boolean {
  const { headers } = written
  const [, contentType] =
    Object.entries(isObject(headers) ? headers : {}).find(([name]) => /^content-type$/i.test(name)) ?? []
  const isBody = type === 'http' && setting === 'body'
  if (isBody && typeof contentType === 'string') return /json/i.test(contentType)
  return (isBody || (['tool', 'mcp'].includes(type) && setting === 'arguments')) && /^\s*(\[\s*)?\{\s*"/.test(text)
}

/** The same readers, which also warn of the settings that they are given. */
export function withTemplateWarnings(readers: Readers, node: WrittenNode, schema: Schema, report: Report): Readers {
  let left = MOST_IN_NODE
  function warn(message: string, at: DocumentPath, span?: Span): void {
    if (left-- > 0) report('TEMPLATE_SUSPECT', message, at, { severity: 'warning', span })
  }

  function examine(source: MaybeJson, at: DocumentPath): void {
    const found = typeof source === 'string' ? explainText(source) : undefined
    if (found) warn(found.message, at, found.span)
    if (isList(source)) source.forEach((item, index) => examine(item, [...at, index]))
    if (isObject(source))
      for (const [key, member] of Object.entries(source)) {
        if (REFERENCE.test(key)) warn(explainKey(key), [...at, key])
        examine(member, [...at, key])
      }
  }

  function examineJsonText(source: Json, term: Term, inNode: DocumentPath): void {
    const isJson = typeof source === 'string' && isReadAsJson(node, inNode, source)
    const unescaped = isJson ? findUnescaped(term, schema) : undefined
    const advice = 'Write it as an object, not as text, or use the filter json with no quotes around the reference.'
    if (unescaped)
      warn(`A value with a quote or a line break would break this JSON. ${advice}`, unescaped.at, unescaped.span)
  }

  return {
    ...readers,
    text(source, inNode, options) {
      examine(source, [...node.at, ...inNode])
      return readers.text(source, inNode, options)
    },
    value(source, inNode, options) {
      const reader = readers.value(source, inNode, options)
      examine(source, [...node.at, ...inNode])
      examineJsonText(source, reader.term, inNode)
      return reader
    },
  }
}

const explainKey = (key: string): string =>
  `The key ${quote(key)} stays as it is written: references count only in values. ` +
  `To compute a key, render JSON text such as '{ {{k | json}}: 1 }' into a field, and read that with parse_json.`
