// Cuts a text into passages, at the largest break that will do.

/** Before a Markdown heading. */
const SECTION = /(?<=\n)(?=#{1,6} )/
/** After a paragraph, a line, a sentence, a word. Each matches no text, so nothing is lost. */
const BREAKS = [/(?<=\n\n)/, /(?<=\n)/, /(?<=[.!?] |[。！？])/, /(?<= )/]

function splitPieces(text: string, size: number, level = 0): string[] {
  if (text.length <= size) return [text]
  const at = BREAKS[level]
  return at ? text.split(at).flatMap((part) => splitPieces(part, size, level + 1)) : [...text]
}

/** Passages of at most `size` characters. A heading starts a new one, unless only headings have come so far. */
export function splitIntoChunks(text: string, size: number): string[] {
  const chunks: string[] = []
  let chunk = ''
  for (const section of text.replace(/\r\n?/g, '\n').split(SECTION))
    for (const [index, piece] of splitPieces(section, size).entries()) {
      if (chunk.length + piece.length > size || (index === 0 && /^(?!#{1,6} ).*\S/m.test(chunk))) {
        chunks.push(chunk)
        chunk = ''
      }
      chunk += piece
    }
  return [...chunks, chunk].map((one) => one.trim()).filter((one) => one !== '')
}
