// Reads the examples of a page of the manual, for test/docs.test.ts and for use.js.
// - A block fenced as `js run` or `sh run` is run. A `text` block straight after it is what it must print.
// - A block fenced as `LANGUAGE file=NAME` is a file that the page's examples use.
import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'

const EXAMPLE = /^```(js|sh) run\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms
const FILE = /^```\w+ file=(\S+)\n(.*?)^```/gms

export const listExamples = (page) =>
  [...page.matchAll(EXAMPLE)].map(([, language, code, output]) => ({ language, code, output }))

export function writeFiles(page, folder) {
  for (const [, name, text] of page.matchAll(FILE)) writeFileSync(join(folder, name), text)
}

/** Runs an example in a folder that has stepfold in its node_modules. `npx` is skipped, as it takes long to start. */
export function runExample({ language, code }, folder) {
  const cli = `"${process.execPath}" "${join(folder, 'node_modules/stepfold/dist/cli/main.js')}"`
  const [command, ...args] =
    language === 'js'
      ? [process.execPath, '--input-type=module', '-e', code]
      : ['sh', '-ec', code.replaceAll('npx stepfold', cli)]
  return spawnSync(command, args, { cwd: folder, encoding: 'utf8' })
}
