// The header's dialogs.
import { signal } from '@preact/signals'
import type { VNode } from 'preact'
import { counted } from '../../source/brief.js'
import { isError } from '../../value/finding.js'
import type { PlacedFinding } from '../model/analysis.js'
import {
  type Child,
  chooseFileName,
  mergeChildren,
  namePastedText,
  restoreLineEnds,
  stripExtension,
} from '../model/draft.js'
import { goToFinding } from '../state/selection.js'
import { forget, open } from '../state/library.js'
import { analysis, change, draft, refresh } from '../state/workspace.js'
import { Button } from './Button.js'
import { Dialog } from './Dialog.js'
import { FindingList } from './FindingList.js'
import { chooseFile, download, type TextFile } from './files.js'

export const dialog = signal<keyof typeof DIALOGS | undefined>(undefined)

type Props = { readonly close: () => void }

const saveAnyway = (): void => download(chooseFileName(draft.value), restoreLineEnds(draft.value))

/** Errors, and bad references, which are only warnings in a dialect whose product accepts them. */
const listSaveProblems = (): PlacedFinding[] =>
  analysis.value.findings.filter((finding) => isError(finding) || finding.code === 'TEMPLATE_REF_INVALID')

export function save(): void {
  refresh()
  if (listSaveProblems().length > 0) dialog.value = 'save'
  else saveAnyway()
}

const Save = ({ close }: Props): VNode => (
  <>
    <p>The workflow has {counted(listSaveProblems().length, 'problem')}:</p>
    <FindingList findings={listSaveProblems()} onChoose={(finding) => (close(), goToFinding(finding))} />
    <div class="row end">
      <Button onClick={() => (close(), saveAnyway())}>Save anyway</Button>
      <Button look="primary" onClick={close}>
        Keep editing
      </Button>
    </div>
  </>
)

/** Kept outside the dialog, so that closing it by mistake loses nothing. */
const pasted = signal('')

function Paste({ close }: Props): VNode {
  function take(): void {
    open({ name: namePastedText(pasted.value), text: pasted.value, children: [] })
    pasted.value = ''
    close()
  }
  return (
    <>
      <p>JSON or YAML, from stepfold, NeuronAI Studio or Superstep. The workflow that is open now is kept.</p>
      <textarea
        class="code paste"
        aria-label="Workflow text"
        data-own-undo
        spellcheck={false}
        value={pasted.value}
        onInput={(event) => (pasted.value = event.currentTarget.value)}
      />
      <div class="row end">
        <Button look="primary" disabled={pasted.value.trim() === ''} onClick={take}>
          Open it
        </Button>
      </div>
    </>
  )
}

/** A file that is already a child is read again, under the id that it has. */
export function addChild(file: TextFile): void {
  const { children } = draft.value
  const id = children.find(({ name }) => name === file.name)?.id ?? stripExtension(file.name)
  change({ children: mergeChildren(children, [{ id, ...file }]) })
}

function Children({ close }: Props): VNode {
  const { children } = draft.value
  const rename = (index: number, child: Child): void =>
    change({ children: children.with(index, child) }, `child ${index}`)
  const remove = (index: number): void => change({ children: children.toSpliced(index, 1) })
  const isRepeated = new Set(children.map(({ id }) => id)).size < children.length
  return (
    <>
      <p>
        The files of the workflows that this one calls, each under the id that it is called by. You can drop files here.
      </p>
      {children.map((child, index) => (
        <div class="row" key={index}>
          <input
            class="code"
            aria-label={`Id of ${child.name}`}
            value={child.id}
            onInput={(event) => rename(index, { ...child, id: event.currentTarget.value })}
          />
          <span class="file">{child.name}</span>
          <Button icon="close" look="quiet" label={`Remove ${child.name}`} onClick={() => remove(index)} />
        </div>
      ))}
      {isRepeated && (
        <div class="complaint" role="alert">
          Two children have the same id.
        </div>
      )}
      <div class="row end">
        <Button icon="plus" onClick={() => chooseFile(addChild)}>
          Add a file
        </Button>
        <Button look="primary" onClick={close}>
          Done
        </Button>
      </div>
    </>
  )
}

const Forget = ({ close }: Props): VNode => (
  <>
    <p>This takes {draft.value.name} and your edits to it out of the browser. No file is touched.</p>
    <div class="row end">
      <Button onClick={close}>Keep it</Button>
      <Button look="danger" onClick={() => (close(), forget())}>
        Forget it
      </Button>
    </div>
  </>
)

const DIALOGS = {
  save: ['Before you save', Save],
  paste: ['Paste a workflow', Paste],
  children: ['Child workflows', Children],
  forget: ['Forget this workflow?', Forget],
} as const

export function OpenDialog(): VNode | null {
  if (!dialog.value) return null
  const [title, Content] = DIALOGS[dialog.value]
  return (
    <Dialog key={title} title={title} onClose={() => (dialog.value = undefined)}>
      {(close) => <Content close={close} />}
    </Dialog>
  )
}
