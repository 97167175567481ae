/** A file or an argument could not be read. The command line prints it and exits with status 2. */
export class Unreadable extends Error {
  constructor(
    readonly code: string,
    message: string,
    /** Where in the text, for a fault of syntax. */
    readonly offset?: number,
  ) {
    super(message)
  }
}
