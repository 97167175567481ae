import type { VNode } from 'preact'
import { DIALECT_NAMES } from '../../api/dialects.js'
import { entries, open, show } from '../state/library.js'
import { analysis, change, draft, history, key, storedNames, undoOrRedo } from '../state/workspace.js'
import { Button } from './Button.js'
import { dialog, save } from './dialogs.js'
import { ThemeSwitch } from './ThemeSwitch.js'
import { chooseFile } from './files.js'

function Picker(): VNode {
  const own = [...storedNames.value].filter(([one]) => !entries.has(one))
  const listed = [...entries].map(([one, { title, example }]) => ({ one, title, example }))
  const groups = {
    'From the command line': listed.filter(({ example }) => !example),
    Examples: listed.filter(({ example }) => example),
    'Kept in this browser': own.map(([one, name]) => {
      const shared = own.filter(([, other]) => other === name).length > 1
      return { one, title: shared ? `${name} (${one.slice(0, 4)})` : name }
    }),
  }
  return (
    <select
      class="picker"
      aria-label="Workflow"
      value={key.value}
      onChange={(event) => show(event.currentTarget.value)}
    >
      {Object.entries(groups).map(
        ([label, members]) =>
          members.length > 0 && (
            <optgroup key={label} label={label}>
              {members.map(({ one, title }) => (
                <option key={one} value={one}>
                  {title}
                </option>
              ))}
            </optgroup>
          ),
      )}
    </select>
  )
}

function DialectChoice(): VNode {
  const { dialect = '' } = draft.value
  const told = dialect === '' ? analysis.value.options.dialect : undefined
  return (
    <select
      class="dialect"
      aria-label="Dialect"
      value={dialect}
      onChange={(event) => change({ dialect: event.currentTarget.value || undefined })}
    >
      <option value="">{told ? `${told} (detected)` : 'Detect the dialect'}</option>
      {DIALECT_NAMES.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  )
}

const HistoryButton = ({ direction, label }: { direction: 'undo' | 'redo'; label: string }): VNode => (
  <Button
    icon={direction}
    look="quiet"
    label={label}
    repeats
    disabled={history.value[direction].length === 0}
    onClick={() => undoOrRedo(direction)}
  />
)

export function Header(): VNode {
  const { text, original, children } = draft.value
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" width={22} height={22} />
        <b>stepfold</b> <span>playground</span>
      </h1>
      <Picker />
      <DialectChoice />
      <Button
        icon="child"
        look="quiet"
        hint="The files of the workflows that this one calls"
        onClick={() => (dialog.value = 'children')}
      >
        Children{children.length > 0 && ` (${children.length})`}
      </Button>
      {!entries.has(key.value) && (
        <Button
          icon="bin"
          look="quiet"
          hint="Take this workflow out of the browser"
          onClick={() => (dialog.value = 'forget')}
        >
          Forget
        </Button>
      )}
      {text !== original && (
        <Button
          icon="reset"
          look="quiet"
          hint="Revert to the text as it was opened"
          onClick={() => change({ text: original })}
        >
          Revert
        </Button>
      )}
      <span class="gap" />
      <HistoryButton direction="undo" label="Undo" />
      <HistoryButton direction="redo" label="Redo" />
      <Button icon="open" hint="Open a file" onClick={() => chooseFile((file) => open({ ...file, children: [] }))}>
        Open
      </Button>
      <Button icon="paste" hint="Paste a workflow’s text" onClick={() => (dialog.value = 'paste')}>
        Paste
      </Button>
      <Button icon="save" hint="Save the text as a file" onClick={save}>
        Save
      </Button>
      <ThemeSwitch />
    </header>
  )
}
