import * as E from 'fp-ts/lib/Either.js'
import type { Term } from '../../../analysis/facts.js'
import type { Result } from '../../../machine/model/executor.js'
import { CHUNK_SEPARATOR } from '../../../nodes/compile/budgets.js'
import { asking } from '../../../nodes/compile/request-node.js'
import { andThen } from '../../../nodes/define.js'
import type { Hit } from '../../../nodes/payloads.js'
import { asHits } from '../../../nodes/types/retrieve.js'
import * as C from '../../../value/codec.js'
import type { JsonObject } from '../../../value/json.js'
import { Scalar } from '../document.js'
import { anyText } from '../print.js'
import { asInteger, asReal, getMember, isTruthy, trim } from '../values.js'
import { compileMessage, unlessBlank } from './compile-settings.js'
import { alwaysFails, defineKind, describeOutput, storing, TEXT, wrote } from './define.js'

const readScore = (hit: Hit | undefined): number => asReal(hit?.score) ?? 0

const toResult = (hit: Hit): JsonObject => ({
  id: hit['id'] ?? null,
  content: hit.text,
  score: readScore(hit),
  source_type: hit['source_type'] ?? 'manual',
  source_name: anyText(getMember(hit['metadata'], 'document_name') ?? hit['source_name'] ?? 'manual'),
  metadata: isTruthy(hit['metadata']) ? (hit['metadata'] ?? []) : [],
})

export const rag = defineKind(
  { knowledge_base_id: Scalar, query: Scalar, top_k: C.json, threshold: C.json, output_key: Scalar },
  (settings, context) => {
    const { knowledge_base_id: base } = settings
    const query = compileMessage(context, unlessBlank(settings.query), 'query')
    const members: [string, Term][] = [
      ['query', query.term],
      ['results', { kind: 'unknown', type: 'list' }],
      ['context', TEXT],
      ['knowledge_base_id', { kind: 'constant', value: asInteger(base) }],
      ['chunk_count', { kind: 'unknown', type: 'integer' }],
      ['top_score', { kind: 'unknown', type: 'number' }],
    ]
    const answer: Term = { kind: 'object', members }
    const output = describeOutput(context, 'rag_context', answer)
    const facts = { writes: [output], answer }
    if (!isTruthy(base)) return alwaysFails(context, 'it has no "knowledge_base_id". Pick a knowledge base.', [], facts)
    const top_k = Math.max(asInteger(settings.top_k === '' ? 5 : (settings.top_k ?? 5)), 1)
    const threshold = asReal(settings.threshold)

    function store(text: string, hits: readonly Hit[]): Result {
      const kept = hits.filter((hit) => readScore(hit) >= (threshold ?? -Infinity)).slice(0, top_k)
      return wrote(output.key, {
        query: text,
        results: kept.map(toResult),
        context: kept.map(({ text }) => text).join(CHUNK_SEPARATOR),
        knowledge_base_id: asInteger(base),
        chunk_count: kept.length,
        top_score: readScore(kept[0]),
      })
    }

    const fixed = { source: anyText(base), top_k, ...(threshold !== undefined && { options: { threshold } }) }
    const retrieval = storing(
      asking({ kind: 'retrieve', payload: andThen(query.read, (text) => E.right({ query: trim(text), ...fixed })) }),
      (ok, snapshot) => E.flatMap(asHits(ok), (hits) => E.flatMap(query.read(snapshot), (text) => store(text, hits))),
    )
    const run = andThen(query.read, (text, snapshot) => (trim(text) === '' ? store(text, []) : retrieval.run(snapshot)))
    return { ...facts, executor: { ...retrieval, run } }
  },
)
