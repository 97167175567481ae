import { once } from 'node:events'
import { answerCase } from '../../conformance/answer.js'
import { messageOf } from '../../value/fault.js'
import { isObject } from '../../value/json.js'
import { defineCommand, EXIT } from '../command.js'
import { inert } from '../terminal.js'

/** Lines end at a newline alone: `readline` would also break them at U+2028, which JSON text may hold. */
async function* linesOf(stream: NodeJS.ReadableStream): AsyncGenerator<string> {
  let open = ''
  for await (const chunk of stream.setEncoding('utf8')) {
    const [first = '', ...others] = String(chunk).split('\n')
    open += first
    for (const line of others) {
      yield open
      open = line
    }
  }
  yield open
}

/** Every line gets one, so that answers stay in step with cases. */
function answerLine(line: string, number: number): string {
  let id: unknown = null
  try {
    const given: unknown = JSON.parse(line)
    if (isObject(given) && typeof given['id'] !== 'object') id = given['id'] ?? null
    return JSON.stringify({ id, ...answerCase(given) })
  } catch (thrown) {
    return JSON.stringify({
      id,
      error: thrown instanceof RangeError ? 'LIMIT_EXCEEDED' : 'CASE_INVALID',
      message: `Line ${number}: ${messageOf(thrown)}`,
    })
  }
}

export default defineCommand({
  operands: '',
  flags: {},
  async run() {
    let number = 0
    for await (const line of linesOf(process.stdin)) {
      number++
      const text = line.trim()
      if (text !== '' && !process.stdout.write(`${inert(answerLine(text, number))}\n`))
        await once(process.stdout, 'drain')
    }
    return EXIT.done
  },
})
