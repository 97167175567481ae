// The adapter protocol of spec/cases.md, answered by LangGraph.js.
import { answerCase } from './answer.js'
import { linesOf } from './internals.js'

for await (const line of linesOf(process.stdin)) {
  if (line.trim() === '') continue
  const given = JSON.parse(line)
  console.log(JSON.stringify({ id: given.id, ...(await answerCase(given)) }))
}
