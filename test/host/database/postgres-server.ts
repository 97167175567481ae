// The server that .ci/with-postgres has started.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import pg from 'pg'

const { POSTGRES_URL, POSTGRES_CTL } = process.env

export const controlServer = (action: 'stop' | 'start') => promisify(execFile)(POSTGRES_CTL, [action])

/** Gives the address of a new, empty database. */
export async function createDatabase() {
  const name = `test_${crypto.randomUUID().replaceAll('-', '')}`
  const client = new pg.Client(POSTGRES_URL)
  await client.connect()
  await client.query(`CREATE DATABASE ${name}`).finally(() => client.end())
  return new URL(name, POSTGRES_URL).href
}
