import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { REDUCERS } from '../../state/field.js'
import { quote } from '../../value/json.js'
import { isWithin } from '../model/outline.js'
import { type Declarations, readDeclarations, listUsedFields, type Row } from '../model/schema.js'
import { edit, source } from '../state/editing.js'
import { analysis, notice } from '../state/workspace.js'
import { Button } from './Button.js'

const MOST_ROWS = 300

function Choice({ row, member, among }: { row: Row; member: 'type' | 'reducer'; among: readonly string[] }): VNode {
  return (
    <select
      aria-label={`${member === 'type' ? 'Type' : 'Reducer'} of ${row.name}`}
      value={row[member]}
      onChange={(event) => edit(() => ({ op: 'set', at: [...row.at, member], value: event.currentTarget.value }))}
    >
      {[...new Set([...among, row[member]])].map((word) => (
        <option key={word}>{word}</option>
      ))}
    </select>
  )
}

/** Why a field cannot have this name, if so. */
function refuseName(name: string, others: readonly Row[]): string | undefined {
  if (name === '') return 'A field needs a name.'
  return others.some((row) => row.name === name) ? `The state already has a field ${quote(name)}.` : undefined
}

function Field({ row, index, declared }: { row: Row; index: number; declared: Declarations }): VNode {
  const { findings, options } = analysis.value
  const fault = findings.find(({ path = [], workflow }) => workflow === undefined && isWithin(path, row.at))
  // What is in the box, and the field's name that resulted. While a name is refused, the field has its old one.
  const [typed, setTyped] = useState<{ text: string; name: string; oldName: string; refusal?: string } | undefined>(
    undefined,
  )
  const shown = typed?.name === row.name ? typed : undefined
  function rename(text: string): void {
    const name = text.trim()
    const refusal = refuseName(name, declared.rows.toSpliced(index, 1))
    let result = row.name
    edit((base) => {
      const old = readDeclarations(base, options.dialect)?.rows[index] ?? row
      result = refusal ? old.name : name
      return result === old.name ? undefined : declared.rename(old, result)
    }, `field ${index}`)
    setTyped({ text, name: result, oldName: shown?.oldName ?? row.name, refusal })
  }
  const complaint = shown?.refusal ?? fault?.message
  return (
    <div class={`field ${shown?.refusal ? 'error' : (fault?.severity ?? '')}`}>
      <input
        class="code"
        aria-label={`Name of ${shown?.oldName ?? row.name}`}
        value={shown?.text ?? row.name}
        onInput={(event) => rename(event.currentTarget.value)}
        onBlur={() => setTyped(undefined)}
      />
      <Choice row={row} member="type" among={declared.types} />
      <Choice row={row} member="reducer" among={REDUCERS} />
      <Button
        icon="close"
        look="quiet"
        label={`Remove ${row.name}`}
        onClick={() => edit(() => ({ op: 'remove', at: row.at }))}
      />
      {complaint && <p class="complaint">{complaint}</p>}
    </div>
  )
}

function NewField({ declared }: { readonly declared: Declarations }): VNode {
  const [name, setName] = useState('')
  function add(event: Event): void {
    event.preventDefault()
    const refusal = refuseName(name.trim(), declared.rows)
    if (refusal) notice.value = refusal
    else if (edit(() => declared.add(name.trim()))) setName('')
  }
  return (
    <form class="row" data-own-undo onSubmit={add}>
      <input
        class="code"
        aria-label="Name of a new field"
        placeholder="new_field"
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
      />
      <Button icon="plus">Add field</Button>
    </form>
  )
}

export function SchemaPane(): VNode {
  const { options, outline } = analysis.value
  if (!source.value || !options.dialect) return <p class="empty">Mend the text under Source first.</p>
  const declared = readDeclarations(source.value, options.dialect, outline?.graph)
  const rows = declared?.rows ?? []
  const inUse = rows.length === 0 && outline ? listUsedFields(outline.graph).slice(0, MOST_ROWS) : []
  return (
    <div class="padded schema">
      {rows.length > 0 ? (
        <div class="field caption" aria-hidden="true">
          <span>Name</span>
          <span>Type</span>
          <span>Reducer</span>
        </div>
      ) : (
        <p class="hint">
          {declared
            ? 'No field is declared yet.'
            : 'This dialect declares no fields: any key may be written, and each write replaces the value.'}
          {inUse.length > 0 && ' The workflow uses these:'}
        </p>
      )}
      {inUse.length > 0 && (
        <p class="chips">
          {inUse.map((name) => (
            <code key={name} class="chip">
              {name}
            </code>
          ))}
        </p>
      )}
      {declared &&
        rows.slice(0, MOST_ROWS).map((row, index) => <Field key={index} row={row} index={index} declared={declared} />)}
      {rows.length > MOST_ROWS && <p class="hint">The other fields are under Source.</p>}
      {declared && <NewField declared={declared} />}
    </div>
  )
}
