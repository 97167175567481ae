// Puts invariants to a workflow that does not hold them itself, in any dialect. They are read as native ones.
import * as E from 'fp-ts/lib/Either.js'
import { compileInvariants } from '../dialects/native/invariants.js'
import type { Report } from '../dialects/native/report.js'
import type { Program } from '../machine/model/graph.js'
import { nativeLanguage } from '../template/language.js'
import { copyJson } from '../value/copy-json.js'
import { type DocumentPath, type Finding, isError } from '../value/finding.js'
import { describe, isList, quote } from '../value/json.js'

/** `at` is the place of the list, for the findings. The user's filters are not in scope. */
export function addInvariants(program: Program, written: unknown, at: DocumentPath = []): E.Either<Finding[], Program> {
  const { graph } = program
  const findings: Finding[] = []
  const report: Report = (code, message, path, more) =>
    void findings.push({ code, message, path, span: more?.span, severity: more?.severity ?? 'error' })
  const copy = copyJson(written, 'The list of invariants', 'WORKFLOW_INVALID')
  if (E.isLeft(copy)) report(copy.left.code, copy.left.message, at)
  else if (!isList(copy.right)) report('WORKFLOW_INVALID', `Expected a list; found ${describe(written)}.`, at)

  const scope = { schema: graph.schema, language: nativeLanguage, nodeIds: new Set(graph.nodes.keys()), at }
  const added = compileInvariants(E.getOrElseW(() => [])(copy), scope, report)
  added.forEach(({ id }, index) => {
    if (graph.invariants.some((own) => own.id === id))
      report('DUPLICATE_ID', `The workflow has an invariant ${quote(id)} of its own. Rename one.`, [...at, index, 'id'])
  })
  if (findings.some(isError)) return E.left(findings)
  return E.right({ ...program, graph: { ...graph, invariants: [...graph.invariants, ...added] } })
}
