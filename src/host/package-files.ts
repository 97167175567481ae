// Files of the installed package. The build moves code between files, so they are found from the package's root.
import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'

const require = createRequire(import.meta.url)

/** `path` starts at the package's root. */
export const packageFile = (path: string): URL => new URL(path, pathToFileURL(require.resolve('stepfold/package.json')))

export const packageVersion = (): string => (require('stepfold/package.json') as { version: string }).version
