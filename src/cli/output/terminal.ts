// All output goes through here, so that no user's text can act as a control sequence.
import { constants } from 'node:buffer'
import type { Json } from '../../value/json.js'
import { freezeAndMeasure } from '../../value/measure.js'

export { brief, counted } from '../../source/brief.js'

// eslint-disable-next-line no-control-regex -- these are what must be found
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

/** Control characters, but for tab and newline, are written as JSON escapes. JSON text keeps its meaning. */
export const escapeControls = (text: string): string =>
  text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`)

export const say = (text = ''): void => void process.stdout.write(`${escapeControls(text)}\n`)

export const printError = (text: string): void => void process.stderr.write(`${escapeControls(text)}\n`)

/** The command's work was done, so it is a failure and not a refusal. */
export class OutputTooLarge extends Error {}

/** It freezes the value. Fields that share one large value can print as more than the engine's longest text. */
export function sayJson(value: unknown): void {
  const { size } = freezeAndMeasure(value as Json)
  if (size > constants.MAX_STRING_LENGTH)
    throw new OutputTooLarge(
      `The result would print as ${size} characters; the limit is ${constants.MAX_STRING_LENGTH}. Leave out --json to see it in brief.`,
    )
  say(JSON.stringify(value))
}

/** A name on one line: as it is if it is plain, else quoted. */
export const named = (name: string): string => (/^[\p{L}\p{N}_./@-]+$/u.test(name) ? name : JSON.stringify(name))

export const indented = (text: string): string => text.replace(/^/gm, '  ')
