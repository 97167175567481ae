// A config module is the user's code in our process. It must not spoil the output, or keep the command from ending.
import { Console } from 'node:console'

/** Prints a command's result, and gives its exit status. */
export type Report = () => number

/** Milliseconds in which what the user's code left under way may finish. */
const GRACE = 250

function exitSoon(): void {
  const exit = (): unknown => process.stdout.write('', () => process.stderr.write('', () => process.exit()))
  setTimeout(exit, GRACE).unref()
}

/** Sends all that is written to the standard output to the standard error instead. Gives the function that undoes it. */
function divert(): () => void {
  const { stdout, stderr } = process
  const write = stdout.write.bind(stdout)
  stdout.write = stderr.write.bind(stderr)
  Object.assign(console, new Console(stderr))
  return () => void (stdout.write = write)
}

/** Under `--json`, only the report reaches the standard output. */
export async function withUserCode(
  { json, config, live }: { readonly json?: boolean; readonly config?: string; readonly live?: boolean },
  work: () => Promise<Report>,
): Promise<number> {
  if (config === undefined && !live) return (await work())()
  const undo = json ? divert() : undefined
  const report = await work().finally(() => {
    undo?.()
    exitSoon()
  })
  return report()
}
