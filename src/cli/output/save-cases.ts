// Saves the runs that `explore` or `verify` found as `run` cases.
import { stat } from 'node:fs/promises'
import { parse } from 'node:path'
import * as E from 'fp-ts/lib/Either.js'
import { recordCase } from '../../conformance/reports.js'
import type { Route } from '../../explore/explore.js'
import type { Program } from '../../machine/model/graph.js'
import { isYaml } from '../../source/source.js'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'
import { isObject } from '../../value/json.js'
import { misuse } from '../command.js'
import { readText } from '../input/files.js'
import { save } from './save.js'
import { counted, printError } from './terminal.js'
import type { Workflow } from '../input/workflow.js'

/** The lines that saving must keep: every case but those whose id is the prefix and a number. */
async function readOtherCases(file: string, prefix: string): Promise<string[]> {
  if (file === '-' || file === '') misuse('--cases takes the name of a file.')
  if (isYaml(file)) misuse('--cases writes a line of JSON for each case. Give it a name that ends in .jsonl.')
  const found = await stat(file).catch(() => undefined)
  if (!found) return []
  const refuse = (reason: string): never => {
    const message = `${file} is not a case file, and was left alone: ${reason}. Give --cases another name.`
    throw new Unreadable('FILE_INVALID', message)
  }
  if (!found.isFile()) refuse('it is a folder or a device')
  return (await readText(file)).split(/\r?\n/).filter((line, index) => {
    if (line.trim() === '') return false
    const parsed = E.getOrElse((): unknown => undefined)(E.tryCatch((): unknown => JSON.parse(line), messageOf))
    if (!isObject(parsed) || typeof parsed['op'] !== 'string' || parsed['id'] === undefined)
      return refuse(`line ${index + 1} is no case with an "id" and an "op"`)
    const { id } = parsed
    return !(typeof id === 'string' && id.replace(/\d+$/, '') === prefix)
  })
}

export interface CaseFile {
  /** Gives a sentence that says what was saved. `document` is the workflow that the cases hold. */
  readonly save: (
    program: Program,
    runs: readonly Pick<Route, 'input' | 'answers'>[],
    document?: unknown,
  ) => Promise<string>
}

/** Reads the file at once, so that one that cannot be used is refused before any long work. */
export async function openCaseFile(file: string, topic: string, { main, options }: Workflow): Promise<CaseFile> {
  const prefix = `${topic}/${parse(main.name).name}/`
  const kept = await readOtherCases(file, prefix)
  return {
    async save(program, runs, document = main.value) {
      const documents = { workflow: document, workflows: options.workflows }
      const cases = runs.map((run, index) => recordCase(`${prefix}${index + 1}`, program, { ...run, ...documents }))
      await save(file, [...kept, ...cases.map(({ line }) => line)].map((line) => `${line}\n`).join(''))
      if (options.predicates ?? options.filters ?? options.nodes)
        printError('Note: a case holds no code. Those that need what --config gives will not load without it.')
      const others = kept.length > 0 ? `, beside the ${kept.length} of your own` : ''
      return `Saved ${counted(runs.length, 'case')} in ${file}${others}.`
    },
  }
}
