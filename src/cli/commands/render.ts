import * as E from 'fp-ts/lib/Either.js'
import { compileTemplate, render } from '../../api/template.js'
import { copyState } from '../../machine/operations.js'
import { defineCommand, EXIT, JSON_FLAG } from '../command.js'
import { INPUT_FLAGS, readInput } from '../input/run-input.js'
import { printError, escapeControls, sayJson } from '../output/terminal.js'
import { CONFIG_FLAG, DIALECT_FLAG, readConfig, readDialect } from '../input/workflow.js'

export default defineCommand({
  operands: 'TEMPLATE',
  flags: { ...INPUT_FLAGS, ...DIALECT_FLAG, ...CONFIG_FLAG, ...JSON_FLAG },
  async run([source = ''], flags) {
    const config = await readConfig(flags.config)
    const dialect = readDialect(flags.dialect) ?? config.dialect ?? 'native'
    const template = compileTemplate(source, { dialect, filters: config.filters })
    const state = copyState(await readInput(flags, dialect === 'native'), 'The input')
    const text = E.flatMap(template, (compiled) => E.flatMap(state, (fields) => render(compiled, fields)))
    if (flags.json)
      sayJson(E.isLeft(text) ? { error: text.left.code, message: text.left.message } : { value: text.right })
    else if (E.isLeft(text)) printError(`${text.left.code}: ${text.left.message}`)
    // A file or a pipe gets the text exactly.
    else process.stdout.write(`${process.stdout.isTTY ? escapeControls(text.right) : text.right}\n`)
    return E.isLeft(text) ? EXIT.failed : EXIT.done
  },
})
