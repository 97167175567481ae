// Compiles src to dist, joins the core into one module, and builds the playground.
import { spawnSync } from 'node:child_process'
import { chmodSync, rmSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { createRequire } from 'node:module'
import { build } from 'esbuild'

const dist = new URL('dist/', import.meta.url)

function compile() {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
  const { status } = spawnSync(process.execPath, [tsc], { cwd: new URL('.', import.meta.url), stdio: 'inherit' })
  if (status !== 0) process.exit(status ?? 1)
}

// Node takes longer to find and link the core's many small files than to load all its dependencies. So they become
// one, and each is left as a re-export of it: the layers outside keep their imports, and share one copy of the core.
async function joinCore() {
  const options = {
    absWorkingDir: fileURLToPath(dist),
    bundle: true,
    format: 'esm',
    packages: 'external',
    outfile: 'core.js',
  }
  const { metafile } = await build({ ...options, entryPoints: ['api/index.js'], metafile: true, write: false })
  const modules = await Promise.all(
    Object.keys(metafile.inputs).map(async (path, number) => {
      const names = Object.keys(await import(new URL(path, dist)))
      return { path, aliases: names.map((name) => [name, `${name}$${number}`]) }
    }),
  )
  const reexport = (pairs, from) => `export { ${pairs.map((pair) => pair.join(' as ')).join(', ')} } from '${from}'\n`
  const contents = modules.map(({ path, aliases }) => reexport(aliases, `./${path}`)).join('')
  await build({ ...options, stdin: { contents, resolveDir: fileURLToPath(dist) } })
  for (const { path, aliases } of modules) {
    const core = `${'../'.repeat(path.split('/').length - 1)}core.js`
    writeFileSync(
      new URL(path, dist),
      reexport(
        aliases.map((pair) => pair.toReversed()),
        core,
      ),
    )
  }
}

rmSync(dist, { recursive: true, force: true })
compile()
chmodSync(new URL('cli/main.js', dist), 0o755)
await joinCore()
await import('./src/playground/build.js')
