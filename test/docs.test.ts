// Holds the README and docs/ to the product: their examples run, their links lead somewhere, and their lists are whole.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { afterAll, describe, expect, test } from 'vitest'
import { listExamples, runExample, writeFiles } from './package/examples.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const read = (path) => readFileSync(join(root, path), 'utf8')
const listFiles = (folder, ending) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((name) => ending.test(name) && !name.includes('.lake'))
    .map((name) => join(folder, name))
const manual = ['README.md', ...listFiles('docs', /\.md$/)]

describe('examples', () => {
  const scratch = mkdtempSync(join(tmpdir(), 'stepfold-docs-'))
  symlinkSync(join(root, 'node_modules'), join(scratch, 'node_modules'))
  afterAll(() => rmSync(scratch, { recursive: true }))

  /** A folder that looks like the checkout, with the page's files in it, where an example may write. */
  function createProject(page) {
    const folder = mkdtempSync(join(scratch, 'project-'))
    mkdirSync(join(folder, 'node_modules'))
    symlinkSync(root, join(folder, 'node_modules/stepfold'))
    for (const name of ['docs', 'spec', 'bench']) symlinkSync(join(root, name), join(folder, name))
    writeFiles(read(page), folder)
    return folder
  }

  const examples = manual.flatMap((page) =>
    listExamples(read(page)).map((example, index) => ({ page, number: index + 1, ...example })),
  )
  test.each(examples)('example $number of $page', (example) => {
    const { stdout, stderr, status } = runExample(example, createProject(example.page))
    // An example that shows its output may end in any status, as a waiting or failing run does.
    if (example.output === undefined) expect(status, stderr).toBe(0)
    else expect(stdout, stderr).toBe(example.output)
  })

  // Shell blocks that install a package or start a server are left to .ci/checks.
  test('code that is not marked is only where another test takes it from', () => {
    const unmarked = manual.flatMap((page) =>
      [...read(page).matchAll(/^```(js|ts|json|yaml)$/gm)].map(([, language]) => `${page} ${language}`),
    )
    expect(unmarked.toSorted()).toEqual([
      'docs/builder.md ts', // both in test/builder/builder.test.ts
      'docs/builder.md ts',
      'docs/format.md yaml', // test/examples.test.ts
      'docs/format.md yaml', // test/format-page.test.ts
      'docs/handlers.md yaml', // test/host/handlers/live.test.ts
    ])
  })
})

describe('links', () => {
  const readProse = (page) => read(page).replace(/^```.*?^```/gms, '')
  const toAnchor = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-')
  const listAnchors = (page) => [...readProse(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => toAnchor(heading))
  const listLinks = (page) =>
    [
      ...readProse(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)\s]+)\)/g),
    ].map(([, link]) => link)

  function resolves(page, link) {
    const [path, anchor] = link.split('#')
    const target = path === '' ? page : join(dirname(page), path)
    return existsSync(join(root, target)) && (anchor === undefined || listAnchors(target).includes(anchor))
  }

  test.each([...manual, ...listFiles('spec', /\.md$/)])('those of %s resolve', (page) =>
    expect(listLinks(page).filter((link) => !resolves(page, link))).toEqual([]),
  )

  test('the README leads to every page', () => {
    const linked = listLinks('README.md').map((link) => link.split('#')[0])
    expect(manual.filter((page) => !linked.includes(page))).toEqual(['README.md'])
  })
})

describe('lists', () => {
  function expectListed(page, names, atLeast) {
    expect(names.length).toBeGreaterThanOrEqual(atLeast)
    expect(names.filter((name) => !new RegExp(`\`${name}[\` ]`).test(read(page)))).toEqual([])
  }

  test('commands.md has every command', () => {
    const help = execFileSync(process.execPath, [join(root, 'dist/cli/main.js'), '--help'], { encoding: 'utf8' })
    expectListed('docs/commands.md', help.match(/(?<=^ {2})[a-z-]+/gm), 20)
  })

  test('api.md has every entry point', () => {
    const paths = Object.keys(JSON.parse(read('package.json')).exports).filter((path) => path !== './package.json')
    const names = paths.map((path) => path.replace('.', 'stepfold'))
    expectListed('docs/api.md', names, 20)
  })

  test('errors.md has every code of several words', () => {
    // Variables of the environment, and the constants of libraries.
    const NO_CODE = /^(SMTP_|OPENAI_|AI_SDK_|EMAIL_FROM|TEMPORAL_(A|NAME)|MULTIPLE_DOCS|RESOURCE_EXHAUSTION|TRY_CANCEL)/
    const literals = listFiles('src', /\.tsx?$/).flatMap(
      (file) => read(file).match(/(?<=')[A-Z]+(_[A-Z]+)+(?=')/g) ?? [],
    )
    const codes = [...new Set(literals)].filter((name) => !NO_CODE.test(name))
    expectListed('docs/errors.md', codes, 60)
  })
})
