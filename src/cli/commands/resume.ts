import * as E from 'fp-ts/lib/Either.js'
import { pickHostCode } from '../../host/definition.js'
import { readJournal } from '../../host/journal/journal.js'
import type { Store } from '../../host/stores/store.js'
import { driveStored } from '../../host/session.js'
import { type Asker, findAskers } from '../../machine/answers.js'
import type { Answer } from '../../machine/model/executor.js'
import type { Program } from '../../machine/model/graph.js'
import type { Run } from '../../machine/model/run.js'
import { Unreadable } from '../../source/unreadable.js'
import { quote, quoteAll } from '../../value/json.js'
import { defineCommand, JSON_FLAG, misuse } from '../command.js'
import { driveWithHost } from '../run-with-host.js'
import { ANSWERS_FLAG, readAnswers } from '../input/run-input.js'
import { DB_FLAG, withStores } from '../input/stored-run.js'
import { acceptTyped } from '../input/prompt.js'
import { DRIVE_FLAGS, findConfigNotes } from '../input/live-flags.js'
import { printError } from '../output/terminal.js'
import { withUserCode } from '../input/user-code.js'
import { readConfig } from '../input/workflow.js'

const MOST_NAMED = 10

function refuseUnknown(message: string): never {
  throw new Unreadable('REQUEST_UNKNOWN', message)
}

/** The request that ID=TEXT names, and the text. An id may itself hold `=`. */
function readPair(pair: string, run: Run, askers: ReadonlyMap<string, Asker>): readonly [Asker, string] {
  for (let at = pair.indexOf('='); at >= 0; at = pair.indexOf('=', at + 1)) {
    const name = pair.slice(0, at)
    const ids = askers.has(name) ? [name] : run.pending.flatMap(({ id, node }) => (node === name ? [id] : []))
    const listed = ids.slice(0, MOST_NAMED).join('\n  ')
    if (ids.length > 1) refuseUnknown(`${ids.length} requests of ${quote(name)} wait. Name one by its id:\n  ${listed}`)
    const asker = ids[0] === undefined ? undefined : askers.get(ids[0])
    if (asker) return [asker, pair.slice(at + 1)]
  }
  const nodes = [...new Set(run.pending.map(({ node }) => node))].slice(0, MOST_NAMED)
  const standing = nodes.length > 0 ? `The run waits for ${quoteAll(nodes)}.` : `The run's status is ${run.status}.`
  return refuseUnknown(`No request of ${quote(pair.slice(0, pair.indexOf('=')))} waits. ${standing}`)
}

function acceptPairs(pairs: readonly string[], program: Program, run: Run): Map<string, Answer> {
  const askers = findAskers(program, run)
  const answers = new Map<string, Answer>()
  for (const pair of pairs) {
    const [asker, text] = readPair(pair, run, askers)
    const { id, node } = asker.request
    if (answers.has(id)) misuse(`--answer answers ${quote(node)} twice.`)
    const answer = acceptTyped(program, asker, text)
    if (E.isLeft(answer)) throw new Unreadable(answer.left.code, `${answer.left.message} The question stays open.`)
    answers.set(id, answer.right)
  }
  return answers
}

async function isNative(store: Store): Promise<boolean> {
  const { entry } = (await readJournal(store)).start
  return ('journal' in entry ? entry : entry.checkpoint.definition).dialect === 'native'
}

export default defineCommand({
  operands: 'JOURNAL',
  flags: {
    answer: { value: 'ID=TEXT', repeats: true, help: 'answers a request, named by its id or by its node' },
    ...ANSWERS_FLAG,
    reopen: { help: 'if the run has failed, make its failed requests again' },
    ...DB_FLAG,
    ...DRIVE_FLAGS,
    ...JSON_FLAG,
  },
  run: ([journal = ''], flags) =>
    withUserCode(flags, async () => {
      const { answer: pairs = [], reopen } = flags
      for (const pair of pairs) if (!pair.includes('=')) misuse(`--answer takes ID=TEXT; found ${quote(pair)}.`)
      const config = await readConfig(flags.config)
      if (!flags.json) findConfigNotes(config, flags).forEach(printError)
      return withStores(flags, async (open) => {
        const store = open(journal)
        const script = await readAnswers(flags.answers, flags.answers !== undefined && (await isNative(store)))
        return driveWithHost({ flags, config, journal, script }, (options, extras) =>
          driveStored(
            store,
            { ...pickHostCode(config), ...options, reopen },
            ({ program }, run) => acceptPairs(pairs, program, run),
            extras,
          ),
        )
      })
    }),
})
