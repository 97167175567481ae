import * as E from 'fp-ts/lib/Either.js'
import { load } from '../../api/load.js'
import type { Program } from '../../machine/model/graph.js'
import { type LocatedFinding, locateFinding } from '../../source/locate.js'
import type { Source } from '../../source/source.js'
import { Unreadable } from '../../source/unreadable.js'
import { isError } from '../../value/finding.js'
import { isList, isObject, type JsonList, quote } from '../../value/json.js'
import { addInvariants } from '../../verify/add-invariants.js'
import { type InvariantVerdict, verify, type VerifyProgress } from '../../verify/index.js'
import { defineCommand, EXIT, JSON_FLAG, misuse } from '../command.js'
import { readSource } from '../input/files.js'
import { readWorkflow, type Workflow, WORKFLOW_FLAGS } from '../input/workflow.js'
import { showFinding } from '../output/findings.js'
import { openCaseFile } from '../output/save-cases.js'
import { counted, named, printError, say, sayJson } from '../output/terminal.js'
import { sayVerdicts } from '../output/verdicts.js'

/** As for a run that waits, the question is still open. */
const UNDECIDED = EXIT.waiting
const PROGRESS_EVERY_MS = 3000

function readSeconds(written: string | undefined): number | undefined {
  if (written === undefined) return undefined
  return /^\d+(\.\d+)?$/.test(written) && Number(written) > 0
    ? Number(written)
    : misuse(`--timeout takes a number of seconds above 0, such as 300; found ${quote(written)}.`)
}

/** The file holds a list of invariants, or an object with that list as `invariants`. */
function listInvariants({ name, value }: Source): JsonList {
  const list = isObject(value) ? value['invariants'] : value
  if (isList(list)) return list
  throw new Unreadable('FILE_INVALID', `${name} must hold a list of invariants, or an object with one as "invariants".`)
}

function loadProgram(workflow: Workflow, rules: Source | undefined): E.Either<LocatedFinding[], Program> {
  const program = load(workflow.main.value, workflow.options)
  if (E.isLeft(program)) return E.left(program.left.map((finding) => locateFinding(workflow, finding)))
  if (!rules) return program
  const added = addInvariants(program.right, listInvariants(rules), isObject(rules.value) ? ['invariants'] : [])
  return E.isLeft(added)
    ? E.left(added.left.map((finding) => locateFinding({ main: rules, children: new Map() }, finding)))
    : added
}

function reportUnloadable(findings: readonly LocatedFinding[], json: boolean | undefined): number {
  const errors = findings.filter(isError)
  const summary = `Nothing was verified: found ${counted(errors.length, 'error')}.`
  if (json) sayJson({ invariants: [], error: 'WORKFLOW_INVALID', findings })
  else printError([...errors.map(showFinding), summary].join('\n\n'))
  return EXIT.failed
}

async function verifyWithProgress(program: Program, timeout: number | undefined): Promise<readonly InvariantVerdict[]> {
  const began = Date.now()
  let latest: VerifyProgress | undefined
  function showProgress(): void {
    if (!latest) return
    const { id, passes, decided, total } = latest
    const seconds = Math.round((Date.now() - began) / 1000)
    printError(`${seconds} s: ${decided} of ${total} decided. At ${named(id)}, following loops for ${passes} passes.`)
  }
  const timer = setInterval(showProgress, PROGRESS_EVERY_MS)
  try {
    return (await verify(program, { timeout, onProgress: (progress) => (latest = progress) })).invariants
  } catch (thrown) {
    // A missing solver must not look like a broken invariant to CI.
    const isMissing = thrown instanceof Error && 'code' in thrown && thrown.code === 'PEER_MISSING'
    throw isMissing ? new Unreadable('PEER_MISSING', thrown.message) : thrown
  } finally {
    clearInterval(timer)
  }
}

/** A case holds its workflow, so the invariants of the second file are written into it. */
function documentWith({ main: { value } }: Workflow, rules: Source | undefined): unknown {
  if (!rules || !isObject(value)) return value
  return {
    ...value,
    invariants: [...(isList(value['invariants']) ? value['invariants'] : []), ...listInvariants(rules)],
  }
}

export default defineCommand({
  operands: 'FILE',
  flags: {
    invariants: { value: 'FILE', help: 'more invariants, from a second file' },
    cases: { value: 'FILE', help: 'save the counterexamples as run cases' },
    timeout: { value: 'SECONDS', help: 'the time limit; default 60' },
    ...WORKFLOW_FLAGS,
    ...JSON_FLAG,
  },
  async run([file = ''], flags) {
    const { json, cases } = flags
    const timeout = readSeconds(flags.timeout)
    const workflow = await readWorkflow(file, flags)
    const rules = flags.invariants === undefined ? undefined : await readSource(flags.invariants)
    const caseFile = cases === undefined ? undefined : await openCaseFile(cases, 'verified', workflow)
    const loaded = loadProgram(workflow, rules)
    if (E.isLeft(loaded)) return reportUnloadable(loaded.left, json)
    const program = loaded.right
    if (caseFile && program.dialect !== 'native')
      misuse('--cases needs a native workflow: a case cannot hold invariants for any other.')

    const invariants = await verifyWithProgress(program, timeout)
    if (invariants.length === 0)
      misuse(
        `${file} has no invariants. Add one, as in "invariants: [{ id: replies, at_end: true, state_key: reply }]", or give --invariants FILE.`,
      )
    const broken = invariants.flatMap(({ input, answers }) => (input && answers ? [{ input, answers }] : []))
    if (json) sayJson({ invariants })
    else sayVerdicts(program, invariants)
    const saved = await caseFile?.save(program, broken, documentWith(workflow, rules))
    if (saved !== undefined && !json) say(saved)
    if (broken.length > 0) return EXIT.failed
    return invariants.some(({ verdict }) => verdict === 'unknown') ? UNDECIDED : EXIT.done
  },
})
