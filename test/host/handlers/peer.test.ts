import { createRequire } from 'node:module'
import { expect, test } from 'vitest'
import { importPeer } from '../../../src/host/optional-import.js'

const { exports, peerDependencies } = createRequire(import.meta.url)('../../../package.json')
const missing = (name) => () => Promise.reject(new Error(`Cannot find package '${name}' imported from /app/a.js`))

test.each(Object.entries(peerDependencies))(
  'a missing %s is named with the version that package.json takes',
  async (name, range) => {
    await expect(importPeer(missing(name), name)).rejects.toMatchObject({
      code: 'PEER_MISSING',
      retry: false,
      message: expect.stringContaining(`npm install ${name}@${/\d+/.exec(range)}`),
    })
  },
)

test("a peer that lacks a package of its own keeps Node's message", async () => {
  await expect(importPeer(missing('zod'), 'ai')).rejects.toThrow("Cannot find package 'zod'")
})

test.each(Object.entries(exports).filter(([, entry]) => entry.node))(
  'Node gets from %s what a bundler gets',
  async (_, entry) => {
    const load = async (path) => ({ ...(await import(/* @vite-ignore */ `../../../${path.replace('./dist', 'src')}`)) })
    expect(await load(entry.node.import)).toEqual(await load(entry.default))
  },
)
