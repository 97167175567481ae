// The programs of stored runs. A server resumes the same few workflows all day, so each is loaded once.
import * as E from 'fp-ts/lib/Either.js'
import { LRUCache } from 'lru-cache'
import type { Program } from '../../machine/model/graph.js'
import type { Finding } from '../../value/finding.js'
import { type Definition, type HostCode, listHostCode, loadDefinition } from '../definition.js'

const loaded = new LRUCache<string, { readonly code: readonly unknown[]; readonly program: Program }>({ max: 64 })

export function loadCached(definition: Definition, hostCode: HostCode): E.Either<Finding[], Program> {
  const key = JSON.stringify([definition.dialect, definition.workflow, definition.workflows, definition.functions])
  const code = listHostCode(hostCode).flat()
  const known = loaded.get(key)
  if (known?.code.length === code.length && known.code.every((part, index) => part === code[index]))
    return E.right(known.program)
  const program = loadDefinition(definition, hostCode)
  if (E.isRight(program)) loaded.set(key, { code, program: program.right })
  return program
}
