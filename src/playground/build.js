// Builds the page, with all its libraries in it.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const here = fileURLToPath(new URL('.', import.meta.url))
const out = resolve(here, '../../dist/playground')
const read = (...path) => readFileSync(resolve(here, ...path), 'utf8').replace(/\r\n/g, '\n')

/** Those of the spec, and the manual's example of invariants. Each may have an input and answers in files beside it. */
function readExamples() {
  const folder = resolve(here, '../../spec/examples')
  const names = readdirSync(folder).filter((name) => /^[^.]+\.(json|ya?ml)$/.test(name))
  const paths = [...names.sort().map((name) => join(folder, name)), resolve(here, '../../docs/examples/refund.yaml')]
  const readBeside = (path, part) => {
    const file = path.replace(/\.\w+$/, `.${part}.json`)
    return existsSync(file) ? JSON.parse(read(file)) : {}
  }
  return paths.map((path) => ({
    name: basename(path),
    text: read(path),
    input: readBeside(path, 'input'),
    answers: readBeside(path, 'answers'),
  }))
}

/** The licence of each package that has code in the bundle. */
function listLicences(metafile) {
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs))
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))
  const notice = (folder) => {
    const { name, version, license } = JSON.parse(read(folder, 'package.json'))
    const files = readdirSync(resolve(here, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file))
    return [`${name} ${version} (${license})`, ...files.map((file) => read(folder, file).trim())].join('\n\n')
  }
  return ['The stepfold playground holds these packages.', ...[...folders].map(notice).sort()].join(
    `\n\n${'-'.repeat(80)}\n\n`,
  )
}

export async function buildPage() {
  const { metafile } = await build({
    absWorkingDir: here,
    entryPoints: ['main.tsx', 'styles/style.css', 'index.html', 'icon.svg', 'workers/layout.ts', 'workers/routes.ts'],
    outdir: join(out, 'static'),
    entryNames: '[name]',
    loader: { '.html': 'copy', '.svg': 'copy' },
    define: { EXAMPLES: JSON.stringify(readExamples()) },
    banner: { js: '/*! The licences of the libraries in this file are in licenses.txt. */' },
    bundle: true,
    splitting: true,
    format: 'esm',
    target: ['chrome111', 'firefox119', 'safari16.4'],
    minify: true,
    metafile: true,
    logLevel: 'warning',
  })
  writeFileSync(join(out, 'static', 'licenses.txt'), `${listLicences(metafile)}\n`)
}

/** The declarations of `stepfold/editor`, file by file: `npm run typecheck` checks its types. */
export async function declareEditor() {
  const { default: ts } = await import('typescript')
  mkdirSync(join(out, 'editor'), { recursive: true })
  for (const fileName of readdirSync(join(here, 'editor')).filter((name) => name.endsWith('.ts'))) {
    const { outputText, diagnostics } = ts.transpileDeclaration(read('editor', fileName), { fileName })
    if (diagnostics?.[0]) throw new Error(`${fileName}: ${ts.flattenDiagnosticMessageText(diagnostics[0].messageText)}`)
    writeFileSync(join(out, 'editor', fileName.replace(/\.ts$/, '.d.ts')), outputText)
  }
}
