// Reads JSON that others wrote. A double would round an id such as 9007199254740993 to another id.

const LARGEST_EXACT = String(2 ** 53)

/** Whether a text is an integer in plain digits beyond ±2^53, where doubles begin to skip integers. */
export function isLargeInteger(text: string): boolean {
  const digits = /^-?([1-9]\d{15,})$/.exec(text)?.[1]
  return digits !== undefined && (digits.length > LARGEST_EXACT.length || digits > LARGEST_EXACT)
}

/** A quick test that lets most texts be parsed only once. */
export const mayHoldLargeInteger = (text: string): boolean => /\d{16}/.test(text)

/** Puts quotes around the large integers of a text that is known to be JSON. */
function quoteLargeIntegers(json: string): string {
  let inString = false
  // A pattern for a whole string would overflow the engine's stack on a long one.
  return json.replace(/\\.|"|-?\d[\d.eE+-]{15,}/g, (token) => {
    if (token === '"') inString = !inString
    return !inString && isLargeInteger(token) ? `"${token}"` : token
  })
}

/** As `JSON.parse`, and it throws the same errors, but a large integer arrives as its decimal text (`VAL-9`). */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text)
  return mayHoldLargeInteger(text) ? JSON.parse(quoteLargeIntegers(text)) : value
}
