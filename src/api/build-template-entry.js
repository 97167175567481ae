// Builds `stepfold/template` apart from the other entry points, because it must stay small in a user's bundle.
import { readFile } from 'node:fs/promises'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

const root = fileURLToPath(new URL('../..', import.meta.url))

/** The members of a filter's or a parameter's definition that only `check`, the editor and the manual read. */
const DESCRIPTION = /\b(?:help|takes|gives|from|type): (?:'[^'\n]*'|"[^"\n]*"|\[[^\]\n]*\]),?/g

/** fp-ts's Either.js runs code as it loads, which no bundler can drop. So the few functions that are used come from here. */
const EITHER = `export * from 'fp-ts/es6/Either.js'
import { isLeft, isRight, left, right } from 'fp-ts/es6/internal.js'
export { isLeft, isRight, left, right }
export const tryCatch = (call, onThrow) => { try { return right(call()) } catch (thrown) { return left(onThrow(thrown)) } }`

const leaveOutUnused = {
  name: 'leave-out-unused',
  setup({ onLoad, onResolve }) {
    onLoad({ filter: /template[\\/]filter(?:s[\\/]\w+)?\.ts$/ }, async ({ path }) => ({
      // Blanks keep every position, and so the source map, as it is.
      contents: (await readFile(path, 'utf8')).replace(DESCRIPTION, (member) => ' '.repeat(member.length)),
      loader: 'ts',
    }))
    onResolve({ filter: /^fp-ts\/lib\/Either\.js$/ }, ({ path }) => ({ path, namespace: 'either', sideEffects: false }))
    onLoad({ filter: /./, namespace: 'either' }, () => ({ contents: EITHER, resolveDir: root }))
  },
}

export const TEMPLATE_ENTRY = 'dist/api/native-template.js'

export const buildTemplateEntry = (outfile = TEMPLATE_ENTRY) =>
  build({
    absWorkingDir: root,
    entryPoints: ['src/api/native-template.ts'],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'neutral',
    plugins: [leaveOutUnused],
    sourcemap: true,
    logLevel: 'warning',
  })
