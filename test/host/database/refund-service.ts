// Runs docs/examples/server.js in processes of its own, after `adapt` has had its say on the source.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratch } from '../stores.js'

const LAUNCH = `
  import config from './support.config.js'
  const { tool } = config.handlers
  config.handlers.tool = (request, context) => request.node === process.env.DIE_AT ? process.kill(process.pid, 'SIGKILL') : tool(request, context)
  const { server } = await import('./server.js')
  server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)))`

export function testRefundService(adapt = async (source) => source) {
  test('the refund service keeps its inbox, recovers from a crash, and meets a deadline', async () => {
    const path = scratch()
    cpSync('docs/examples', path(), { recursive: true })
    mkdirSync(path('node_modules'))
    symlinkSync(resolve('.'), path('node_modules/stepfold'), 'junction')
    symlinkSync(resolve('node_modules/yaml'), path('node_modules/yaml'), 'junction')
    writeFileSync(path('package.json'), '{"type": "module"}')
    writeFileSync(path('server.js'), await adapt(readFileSync(path('server.js'), 'utf8')))

    async function launch(env = {}) {
      const child = spawn(process.execPath, ['--input-type=module', '-e', LAUNCH], {
        cwd: path(),
        env: { ...process.env, ...env },
        stdio: ['ignore', 'pipe', 'inherit'],
      })
      const exited = once(child, 'exit')
      onTestFinished(() => (child.kill('SIGKILL'), exited))
      const port = Number(String((await once(child.stdout, 'data'))[0]))
      const call = (route, body?) =>
        fetch(`http://127.0.0.1:${port}${route}`, body && { method: 'POST', body: JSON.stringify(body) }).then(
          (response) => response.json(),
        )
      return { call, exited }
    }

    const first = await launch({ DIE_AT: 'refund' })
    await first.call('/refunds', { message: 'It leaks.', order: 'A7', approved: true, draft: 'mine' })
    const [{ runId, id }] = (await first.call('/inbox')).items
    await expect(first.call('/approvals', { runId, id, approved: true })).rejects.toThrow()
    await first.exited

    writeFileSync(path('support.yaml'), readFileSync(path('support.yaml'), 'utf8').replace('86400', '0.05'))
    const { call } = await launch()
    const replyOf = (runId) => vi.waitUntil(async () => (await call(`/refunds?id=${runId}`)).reply, { timeout: 60_000 })
    const unanswered = await call('/refunds', { message: 'Hello?', order: 'B2' })
    expect(await replyOf(runId)).toContain('Your money is on its way')
    expect(await replyOf(unanswered.runId)).toContain('A colleague')
    expect(await call('/approvals', { runId, id, approved: true })).toMatchObject({ code: 'REQUEST_UNKNOWN' })
  })
}
