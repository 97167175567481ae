// All output goes through here, so that no user's text can act as a control sequence.
export { brief, counted } from '../source/brief.js'

// eslint-disable-next-line no-control-regex -- these are what must be found
const CONTROLS = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g

/** Control characters, but for tab and newline, are written as JSON escapes. JSON text keeps its meaning. */
export const inert = (text: string): string =>
  text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`)

export const say = (text = ''): void => void process.stdout.write(`${inert(text)}\n`)

export const complain = (text: string): void => void process.stderr.write(`${inert(text)}\n`)

export const sayJson = (value: unknown): void => say(JSON.stringify(value))

/** A name on one line: as it is if it is plain, else quoted. */
export const named = (name: string): string => (/^[\p{L}\p{N}_./@-]+$/u.test(name) ? name : JSON.stringify(name))

export const indented = (text: string): string => text.replace(/^/gm, '  ')
