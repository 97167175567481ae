// Runs support.yaml on Temporal. It needs a server, and a worker with support.config.js.
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { Client, Connection } from '@temporalio/client'
import { startOnTemporal } from 'stepfold/temporal'
import { parse } from 'yaml'

const support = parse(readFileSync(new URL('support.yaml', import.meta.url), 'utf8'))
const connection = await Connection.connect({ address: process.env.TEMPORAL_ADDRESS })

const run = await startOnTemporal(new Client({ connection }), support, { input: 'It leaks.', order_id: 'A7' })

let question
while (!(question = (await run.read()).pending.find(({ kind }) => kind === 'human'))) await sleep(200)
console.log(question.payload.prompt)

await run.answer({ [question.id]: { ok: true } })
console.log((await run.result()).state.reply)
await connection.close()
