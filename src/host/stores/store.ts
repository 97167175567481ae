/**
 * Where the journal of one run is kept: a list of lines of text that only grows. Keep each line as the text it is.
 * `fileStore` is one; a table with the key (run, position) is another.
 */
export interface Store {
  /** All the lines, in order. None if there is no such run. */
  readonly read: () => readonly string[] | Promise<readonly string[]>
  /** Adds lines, and ends once they are durable. It must throw unless there were exactly `from` lines before. */
  readonly append: (lines: readonly string[], from: number) => void | Promise<void>
  /**
   * Held while the run is driven. It throws if another holds it, and gives the function that lets go. Without it, two
   * hosts may both handle a request, under the same id, before `append` stops one of them.
   */
  readonly lock?: () => Unlock | Promise<Unlock>
  /** What messages call it. */
  readonly name?: string
}

export type Unlock = () => void | Promise<void>
