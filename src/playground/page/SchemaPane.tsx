import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { REDUCERS } from '../../state/field.js'
import { quote } from '../../value/json.js'
import { isWithin } from '../model/outline.js'
import { type Declarations, readDeclarations, listUsedFields, type Row } from '../model/schema.js'
import { analysis, edit, notice } from '../state/workspace.js'
import { Button } from './Button.js'

const MOST_ROWS = 300

function Choice({ row, member, among }: { row: Row; member: 'type' | 'reducer'; among: readonly string[] }): VNode {
  return (
    <select
      aria-label={`${member === 'type' ? 'Type' : 'Reducer'} of ${row.name}`}
      value={row[member]}
      onChange={(event) => edit({ op: 'set', at: [...row.at, member], value: event.currentTarget.value })}
    >
      {[...new Set([...among, row[member]])].map((word) => (
        <option key={word}>{word}</option>
      ))}
    </select>
  )
}

function isFree(name: string, { rows }: Declarations): boolean {
  const taken = rows.some((row) => row.name === name)
  if (taken) notice.value = `The state already has a field ${quote(name)}. Choose another name.`
  return name !== '' && !taken
}

function Field({ row, declared }: { readonly row: Row; readonly declared: Declarations }): VNode {
  const fault = analysis.value.findings.find(
    ({ path = [], workflow }) => workflow === undefined && isWithin(path, row.at),
  )
  function rename(input: HTMLInputElement): void {
    const name = input.value.trim()
    if (name === row.name || !isFree(name, declared) || !edit(declared.rename(row, name))) input.value = row.name
  }
  return (
    <div class={`field ${fault?.severity ?? ''}`}>
      <input
        class="code"
        aria-label={`Name of ${row.name}`}
        value={row.name}
        onChange={(event) => rename(event.currentTarget)}
      />
      <Choice row={row} member="type" among={declared.types} />
      <Choice row={row} member="reducer" among={REDUCERS} />
      <Button
        icon="close"
        look="quiet"
        label={`Remove ${row.name}`}
        onClick={() => edit({ op: 'remove', at: row.at })}
      />
      {fault && <p class="complaint">{fault.message}</p>}
    </div>
  )
}

function NewField({ declared }: { readonly declared: Declarations }): VNode {
  const [name, setName] = useState('')
  function add(event: Event): void {
    event.preventDefault()
    if (isFree(name.trim(), declared) && edit(declared.add(name.trim()))) setName('')
  }
  return (
    <form class="row" onSubmit={add}>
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
  const { source, options, outline } = analysis.value
  if (!source || !options.dialect) return <p class="empty">Mend the text under Source first.</p>
  const declared = readDeclarations(source, options.dialect, outline?.graph)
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
      {declared && rows.slice(0, MOST_ROWS).map((row, index) => <Field key={index} row={row} declared={declared} />)}
      {rows.length > MOST_ROWS && <p class="hint">The other fields are under Source.</p>}
      {declared && <NewField declared={declared} />}
    </div>
  )
}
