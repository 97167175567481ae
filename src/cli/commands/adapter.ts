import { once } from 'node:events'
import { answerCase } from '../../conformance/evaluate-case.js'
import { messageOf } from '../../value/fault.js'
import { isObject } from '../../value/json.js'
import { defineCommand, EXIT } from '../command.js'
import { linesOf } from '../input/lines.js'
import { escapeControls } from '../output/terminal.js'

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
      if (text !== '' && !process.stdout.write(`${escapeControls(answerLine(text, number))}\n`))
        await once(process.stdout, 'drain')
    }
    return EXIT.done
  },
})
