import * as E from 'fp-ts/lib/Either.js'
import { load, type LoadOptions } from '../../api/load.js'
import { explore } from '../../explore/explore.js'

/** A program holds functions, so it is the document that crosses to the worker. */
export interface Search {
  readonly document: unknown
  readonly options: LoadOptions
}

self.onmessage = ({ data: { document, options } }: MessageEvent<Search>) => {
  const program = load(document, options)
  if (E.isLeft(program)) throw new Error('the workflow has errors')
  self.postMessage(explore(program.right))
}
