// UTF-8 cannot hold half of a surrogate pair, PostgreSQL cannot hold NUL, and a line cannot hold a line break.
// Such a text is stored as a JSON string. Any other is stored as it is, so that people and SQL can read it.

export const escapeText = (text: string): string =>
  /^"|[\0\n]/.test(text) || !text.isWellFormed() ? JSON.stringify(text) : text

export function unescapeText(stored: string): string {
  try {
    return stored.startsWith('"') ? (JSON.parse(stored) as string) : stored
  } catch {
    // Damaged, which the line's checksum will show.
    return stored
  }
}
