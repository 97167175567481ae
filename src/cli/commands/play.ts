import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { basename } from 'node:path'
import { packageFile } from '../../host/package-files.js'
import { type Json, quote } from '../../value/json.js'
import { defineCommand, EXIT, misuse } from '../command.js'
import { readText } from '../input/files.js'
import { LOOPBACK, readPage, serve } from '../server.js'
import { createVerifier } from '../verify-queue.js'
import { say } from '../output/terminal.js'
import { childFiles, DIALECT_FLAG, readDialect, WORKFLOW_FLAGS } from '../input/workflow.js'

// Fixed, because a browser keeps each port's edits apart.
const DEFAULT_PORT = '4747'

/** The files are not parsed here: one that has a fault is opened, to be mended. */
async function readGiven(file: string, children: ReadonlyMap<string, string>, dialect?: string): Promise<Json> {
  const read = async (path: string): Promise<{ name: string; text: string }> => ({
    name: path === '-' ? 'workflow.json' : basename(path),
    text: await readText(path),
  })
  return {
    ...(await read(file)),
    ...(dialect !== undefined && { dialect }),
    children: await Promise.all([...children].map(async ([id, path]) => ({ id, ...(await read(path)) }))),
  }
}

export default defineCommand({
  operands: '[FILE]',
  flags: {
    port: { value: 'NUMBER', help: `default: ${DEFAULT_PORT}; 0 takes any free port` },
    ...DIALECT_FLAG,
    with: WORKFLOW_FLAGS.with,
  },
  async run([file], { port = DEFAULT_PORT, dialect, with: pairs = [] }) {
    if (!/^\d{1,5}$/.test(port) || Number(port) > 65535)
      misuse(`--port takes a number from 0 to 65535; found ${quote(port)}.`)
    if (file === undefined && (dialect !== undefined || pairs.length > 0))
      misuse('--dialect and --with say how to read FILE, which is missing.')
    const children = childFiles(pairs)
    const read = async (): Promise<Json> =>
      file === undefined ? null : readGiven(file, children, readDialect(dialect))
    const first = await read()
    // The standard input can be read only once.
    const given = [file, ...children.values()].includes('-') ? (): Promise<Json> => Promise.resolve(first) : read
    const files = await readPage(packageFile('dist/playground/static/'))
    const server = await serve({ files, given, verify: createVerifier() }, Number(port))
    say(`The playground is at http://${LOOPBACK}:${(server.address() as AddressInfo).port}/\nPress Ctrl+C to stop.`)
    await once(server, 'close')
    return EXIT.done
  },
})
