// An idempotency key may be long and hold any character, so some protocols need a digest of it.

/** 32 hexadecimal digits of the text's SHA-256. */
export async function digest(text: string): Promise<string> {
  const hash = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))
  return Array.from(new Uint8Array(hash, 0, 16), (byte) => byte.toString(16).padStart(2, '0')).join('')
}

/** The key itself where a header can hold it. Payment services commonly take 255 characters. */
export const headerKey = async (key: string): Promise<string> => (/^[!-~]{1,255}$/.test(key) ? key : digest(key))
