// Saves the routes of an exploration as `run` cases.
import { stat } from 'node:fs/promises'
import { parse } from 'node:path'
import * as E from 'fp-ts/lib/Either.js'
import { recordCase } from '../../conformance/reports.js'
import type { Route } from '../../explore/explore.js'
import type { Program } from '../../machine/model/graph.js'
import { Unreadable } from '../../source/unreadable.js'
import { messageOf } from '../../value/fault.js'
import { isObject } from '../../value/json.js'
import { misuse } from '../command.js'
import { readText } from '../input/files.js'
import { save } from './save.js'
import type { Workflow } from '../input/workflow.js'

/** What the ids of a workflow's explored cases begin with. */
const prefixOf = ({ main }: Workflow): string => `explored/${parse(main.name).name}/`

/** The lines that saving must keep: every case but those that an earlier exploration of this workflow saved. */
export async function casesToKeep(file: string, workflow: Workflow): Promise<string[]> {
  if (file === '-' || file === '') misuse('--cases takes the name of a file.')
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
    return !(typeof id === 'string' && id.replace(/\d+$/, '') === prefixOf(workflow))
  })
}

export async function saveCases(
  file: string,
  kept: readonly string[],
  workflow: Workflow,
  program: Program,
  routes: readonly Route[],
): Promise<void> {
  const documents = { workflow: workflow.main.value, workflows: workflow.options.workflows }
  const cases = routes.map((route, index) =>
    recordCase(`${prefixOf(workflow)}${index + 1}`, program, { ...route, ...documents }),
  )
  const lines = [...kept, ...cases.map(({ line }) => line)]
  await save(file, lines.map((line) => `${line}\n`).join(''))
}
