const MOVES: Readonly<Record<string, (at: number, count: number) => number>> = {
  ArrowRight: (at) => at + 1,
  ArrowDown: (at) => at + 1,
  ArrowLeft: (at) => at - 1,
  ArrowUp: (at) => at - 1,
  Home: () => 0,
  End: (_, count) => count - 1,
}

/** The member that an arrow, Home or End leads to from the one at an index. Undefined for any other key. */
export function findArrowTarget<Member>(
  event: KeyboardEvent,
  members: readonly Member[],
  at: number,
): Member | undefined {
  const move = MOVES[event.key]
  if (at === -1 || !move || event.altKey || event.metaKey) return undefined
  event.preventDefault()
  return members[move(at, members.length)]
}

/** A key handler for a group that is one stop of the Tab key: the arrows choose among its members. */
export const moveFocusByArrows =
  (selector: string) =>
  (event: KeyboardEvent & { readonly currentTarget: Element }): void => {
    const members = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)]
    const at = members.findIndex((member) => member === event.target)
    const next = findArrowTarget(event, members, at)
    next?.focus()
    next?.click()
  }
