// Notes are what a frame keeps outside its state, such as a loop's count. A saved run holds them all in one object.
// Each has one owner, who alone knows its type, and how it changes when nodes or fields are renamed.
import type { Codec } from '../../value/codec.js'
import { getOwn, type Json, type JsonObject, singleton } from '../../value/json.js'

/** The new names of a frame's nodes and fields. A field that is dropped has none. */
export interface NewNames {
  readonly node: (id: string) => string
  readonly field: (key: string) => string | null
}

/** What the machine knows of a kind of note: enough to check a saved one, and to migrate it. */
export interface NoteKind {
  readonly owns: (key: string) => boolean
  readonly fits: (value: Json) => boolean
  readonly rename: (key: string, value: Json, names: NewNames) => readonly [string, Json]
}

/** A note of which a frame has one. */
export interface Note<A> extends NoteKind {
  readonly read: (notes: JsonObject) => A | undefined
  /** For the `notes` of an outcome or a plan. Null removes the note. */
  readonly write: (value: A | null) => JsonObject
}

type Rename<A> = (value: A, names: NewNames) => A

export const defineNote = <A extends Json>(key: string, codec: Codec<A>, rename?: Rename<A>): Note<A> => ({
  owns: (other) => other === key,
  fits: codec.is,
  rename: (_, value, names) => [key, rename && codec.is(value) ? rename(value, names) : value],
  read(notes) {
    const value = getOwn(notes, key)
    return value !== undefined && codec.is(value) ? value : undefined
  },
  write: (value) => singleton(key, value),
})

/** A note that each node of some type has, under `prefix` and the node's id. */
export const defineNodeNote = <A extends Json>(
  prefix: string,
  codec: Codec<A>,
  rename?: Rename<A>,
): NoteKind & { readonly of: (id: string) => Note<A> } => ({
  of: (id) => defineNote(prefix + id, codec),
  owns: (key) => key.startsWith(prefix),
  fits: codec.is,
  rename: (key, value, names) =>
    defineNote(prefix + names.node(key.slice(prefix.length)), codec, rename).rename(key, value, names),
})

/** An object under new keys, less the members that have none. */
export const renameKeys = <A>(
  object: Readonly<Record<string, A>>,
  rename: (key: string) => string | null,
): Record<string, A> =>
  Object.fromEntries(
    Object.entries(object).flatMap(([key, value]) => {
      const name = rename(key)
      return name === null ? [] : [[name, value]]
    }),
  )
