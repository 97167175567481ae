// The process in which `stepfold play` verifies one workflow. It takes one message, and answers with one.
import * as E from 'fp-ts/lib/Either.js'
import type { DialectName } from '../api/dialects.js'
import { load } from '../api/load.js'
import { type Fault, messageOf } from '../value/fault.js'
import { isObject, type JsonObject } from '../value/json.js'
import { type Verification, verify } from '../verify/index.js'

async function verifyDocument({ document, dialect, workflows }: JsonObject): Promise<Verification | { fault: Fault }> {
  const program = load(document, {
    dialect: typeof dialect === 'string' ? (dialect as DialectName) : undefined,
    workflows: isObject(workflows) ? workflows : {},
  })
  if (E.isLeft(program)) return { fault: { code: 'WORKFLOW_INVALID', message: program.left[0]?.message ?? '' } }
  return verify(program.right).catch((thrown: Partial<Fault>) => ({
    fault: { code: thrown.code ?? 'VERIFY_FAILED', message: messageOf(thrown) },
  }))
}

process.once('message', (job: JsonObject) => void verifyDocument(job).then((reply) => process.send?.(reply)))
process.once('disconnect', () => process.exit())
