// Runs the examples of the README and of docs/. A block fenced as `js run` or `sh run` is run from the project's
// root; if a block fenced as `text` comes straight after it, that is what it must print.
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'

const root = fileURLToPath(new URL('..', import.meta.url))
const pages = ['README.md', ...readdirSync(`${root}docs`).map((name) => `docs/${name}`)].filter((name) =>
  name.endsWith('.md'),
)

const EXAMPLE = /^```(js|sh) run\n([\s\S]*?)^```\n(?:\n```text\n([\s\S]*?)^```)?/gm
const examples = pages.flatMap((page) =>
  [...readFileSync(root + page, 'utf8').matchAll(EXAMPLE)].map(([, language, code, output], index) => ({
    page,
    number: index + 1,
    language,
    code,
    output,
  })),
)

test.each(examples)('example $number of $page', ({ language, code, output }) => {
  const [command, ...args] =
    language === 'js'
      ? [process.execPath, '--input-type=module', '-e', code]
      : ['sh', '-c', code.replaceAll('npx stepfold', `"${process.execPath}" "${root}dist/cli/main.js"`)]
  const { stdout, stderr, status } = spawnSync(command, args, { cwd: root, encoding: 'utf8' })
  // An example that shows its output may end in any status, as a waiting or failing run does.
  if (output === undefined) expect(status, stderr).toBe(0)
  else expect(stdout + stderr).toBe(output)
})
