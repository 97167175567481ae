// An adapter that renders a template as itself, unless the template names a way to misbehave.
import { createInterface } from 'node:readline'

for await (const line of createInterface({ input: process.stdin })) {
  const { id, template, expect } = JSON.parse(line)
  const answer = (members) => console.log(JSON.stringify({ id, ...members }))
  const ways = {
    crash() {
      console.error('out of luck')
      process.exit(7)
    },
    hang: () => setInterval(() => {}, 1000),
    junk: () => console.log('\u001b[31m<html>'),
    chatter() {
      console.log('working…')
      answer({ value: template })
    },
    astray: () => answer({ id: 'another', value: template }),
    decline: () => answer({ unsupported: true }),
    wrong: () => answer({ value: '<&\u0000>' }),
    pid: () => answer({ value: process.pid }),
  }
  if (ways[template]) ways[template]()
  else answer({ value: expect ? 'it was shown the answer' : template })
}
