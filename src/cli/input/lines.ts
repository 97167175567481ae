/**
 * Lines end at a newline alone: `readline` would also break them at U+2028, which JSON text may hold. A line that
 * grows past `longest` is given in pieces, so that a stream without newlines cannot fill the memory.
 */
export async function* linesOf(stream: NodeJS.ReadableStream, longest = Infinity): AsyncGenerator<string, void> {
  let open = ''
  for await (const chunk of stream.setEncoding('utf8')) {
    const [first = '', ...others] = String(chunk).split('\n')
    open += first
    for (const line of open.length > longest && others.length === 0 ? [''] : others) {
      yield open
      open = line
    }
  }
  yield open
}
