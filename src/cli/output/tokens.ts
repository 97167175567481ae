// Shows a model's tokens as they come, each line under the name of its node.
import { isDelta } from '../../host/streaming/chunks.js'
import type { Request } from '../../machine/model/executor.js'
import { escapeControls, named } from './terminal.js'

export interface TokenPrinter {
  readonly onChunk: (chunk: unknown, request: Request) => void
  /** Call it before anything else is printed. */
  readonly endLine: () => void
  readonly isMidLine: () => boolean
}

export function createTokenPrinter(write: (text: string) => void): TokenPrinter {
  /** The request and kind of text that the unfinished line shows. */
  let owner: string | undefined

  function endLine(): void {
    if (owner !== undefined) write('\n')
    owner = undefined
  }

  return {
    endLine,
    isMidLine: () => owner !== undefined,
    onChunk(chunk, { id, node }) {
      if (!isDelta(chunk) || chunk.text === '') return
      const margin = `  ${named(node)}${chunk.type === 'reasoning-delta' ? ' (thinking)' : ''} │ `
      if (owner !== chunk.type + id) {
        endLine()
        write(escapeControls(margin))
      }
      owner = chunk.type + id
      write(escapeControls(chunk.text.replaceAll('\n', () => `\n${margin}`)))
    },
  }
}
