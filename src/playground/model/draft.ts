// A workflow that is being edited: its text, its children, and the input for a run.
import type { Script } from '../../explore/script.js'
import * as json from '../../source/json.js'
import { beginsAsYaml, isYaml, type Source, sourceOf } from '../../source/source.js'
import * as yaml from '../../source/yaml.js'
import * as C from '../../value/codec.js'
import { isObject, type JsonObject, pickKeys } from '../../value/json.js'

const Child = C.shape({ id: C.text, name: C.text, text: C.text }, {})

/** A workflow's file and its children's, from the command line or from the page. */
export const WorkflowFiles = C.shape({ name: C.text, text: C.text, children: C.list(Child) }, { dialect: C.text })

/** Browsers store these, so members may be added only as optional. `original` is the text as it was opened. */
export const Draft = C.shape(
  { ...WorkflowFiles.required, original: C.text, message: C.text, input: C.text },
  { ...WorkflowFiles.optional, crlf: C.flag },
)

export type Child = C.TypeOf<typeof Child>
export type WorkflowFiles = C.TypeOf<typeof WorkflowFiles>
export type Draft = C.TypeOf<typeof Draft>

export interface Example {
  readonly name: string
  readonly text: string
  readonly input: JsonObject
  readonly answers: Script
}

export function createDraft(given: WorkflowFiles, input: JsonObject = {}): Draft {
  const text = given.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n')
  const message = typeof input['input'] === 'string' ? input['input'] : ''
  const rest = pickKeys(input, (key) => key !== 'input' || message === '')
  return {
    ...given,
    text,
    original: text,
    crlf: given.text.includes('\r\n'),
    message,
    input: JSON.stringify(rest, null, 2),
  }
}

/** The text for a file, with the line ends that it came with. */
export const restoreLineEnds = ({ text, crlf }: Draft): string => (crlf ? text.replaceAll('\n', '\r\n') : text)

/** The name and the description that a document gives itself, in any dialect. */
export function readMetadata(document: unknown): { readonly name?: string; readonly description?: string } {
  const about = isObject(document) ? (isObject(document['meta']) ? document['meta'] : document) : {}
  return pickKeys(about, (key) => ['name', 'description'].includes(key) && typeof about[key] === 'string')
}

/** A file's name for a pasted text: from the workflow's own name, if it has one. */
export function namePastedText(text: string): string {
  const file = chooseFileName({ name: 'pasted', text })
  try {
    const words = readMetadata(parse(file, text).value)
      .name?.toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
    return words ? file.replace('pasted', words.slice(0, 8).join('-')) : file
  } catch {
    return file
  }
}

export const stripExtension = (name: string): string => name.replace(/\.(json|ya?ml)$/i, '')

/** A name whose ending fits the text, which may have been pasted over one of the other kind. */
export function chooseFileName({ name, text }: Pick<Draft, 'name' | 'text'>): string {
  if (name === stripExtension(name)) return `${name}.${/^\s*\{\s*"/.test(text) ? 'json' : 'yaml'}`
  // A key in double quotes is more likely JSON that has lost its brace.
  return !isYaml(name) && beginsAsYaml(text) && !/^\s*"/.test(text) ? `${stripExtension(name)}.yaml` : name
}

let lastParsed: Source | undefined

/** Throws `Unreadable`. The last result is reused, since each keystroke's text is read for the edit, the form and `check`. */
export function parse(name: string, text: string): Source {
  if (lastParsed?.name !== name || lastParsed.text !== text)
    lastParsed = sourceOf(name, text, (isYaml(name) ? yaml : json).parse)
  return lastParsed
}

/** Adds children. One whose id is taken replaces the child that had it. */
export const mergeChildren = (children: readonly Child[], added: readonly Child[]): Child[] => [
  ...children.map((child) => added.find(({ id }) => id === child.id) ?? child),
  ...added.filter(({ id }) => !children.some((child) => child.id === id)),
]
