// The adapter protocol of spec/cases.md, answered by LangGraph.js.
import { answerCase } from './answer.js'

/** Lines end at a newline alone: `readline` would also break them at U+2028, which JSON text may hold. */
let open = ''
async function reply(line) {
  if (line.trim() === '') return
  const given = JSON.parse(line)
  console.log(JSON.stringify({ id: given.id, ...(await answerCase(given)) }))
}

for await (const chunk of process.stdin.setEncoding('utf8')) {
  const lines = (open + chunk).split('\n')
  open = lines.pop()
  for (const line of lines) await reply(line)
}
await reply(open)
