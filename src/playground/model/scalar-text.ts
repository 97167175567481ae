// A setting's box is read as YAML would read it: `3` is a number, and `"3"` is text. So its type never depends on what
// the box held before.

/** Digits that a double would round stay text. */
const isNumber = (text: string): boolean =>
  /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/.test(text) && Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER

const isQuotedNumber = (text: string): boolean =>
  /^".+"$/.test(text) && (isNumber(text.slice(1, -1)) || isQuotedNumber(text.slice(1, -1)))

export const parseScalar = (text: string): string | number =>
  isNumber(text) ? Number(text) : isQuotedNumber(text) ? text.slice(1, -1) : text

export const formatScalar = (value: string | number): string =>
  typeof value === 'string' && parseScalar(value) !== value ? `"${value}"` : String(value)
