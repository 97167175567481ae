// Measures the section that its argument names, and prints the result as JSON.
import { SECTIONS } from './sections/index.js'

const name = process.argv[2]
const { measure, mostMiB } = SECTIONS[name]
const { tables = {}, targets } = await measure()
const memory = {
  work: `${name}: peak memory`,
  value: process.resourceUsage().maxRSS / 1024,
  unit: ' MiB',
  atMost: mostMiB,
}
console.log(JSON.stringify({ tables, targets: mostMiB ? [...targets, memory] : targets }))
