// Files, to and from the user's disk, by the browser's own dialogs.
import { decodeText } from '../../source/encoding.js'
import { messageOf } from '../../value/fault.js'
import { notice } from '../state/workspace.js'

const LARGEST_FILE = 8 * 2 ** 20

export interface TextFile {
  readonly name: string
  readonly text: string
}

type Taker = (file: TextFile) => void

/** Text that merely has the wrong encoding holds no control characters below the tab. */
function decodeFile({ name, type }: File, bytes: Uint8Array): string {
  const notText = new Error(`${name} is not a workflow. Choose a JSON or YAML file.`)
  if (/^(image|audio|video)\//.test(type)) throw notText
  try {
    return decodeText(bytes, name)
  } catch (thrown) {
    throw bytes.some((byte) => byte < 9) ? notText : thrown
  }
}

export async function readFile(file: File | undefined, take: Taker): Promise<void> {
  if (!file) return
  try {
    if (file.size > LARGEST_FILE) throw new Error(`${file.name} is over 8 MiB, which is too large for the playground.`)
    take({ name: file.name, text: decodeFile(file, new Uint8Array(await file.arrayBuffer())) })
  } catch (thrown) {
    notice.value = messageOf(thrown)
  }
}

export function chooseFile(take: Taker): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: '.json,.yaml,.yml' })
  input.addEventListener('change', () => void readFile(input.files?.[0], take))
  input.click()
}

export function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
