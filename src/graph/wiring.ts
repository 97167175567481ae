/** Where branches go from a node. Each list is a set of parallel branches; an empty one ends the branch. */
export interface Wiring {
  readonly id: string
  /** Taken when the node gives no label. */
  readonly next: readonly string[]
  /** A label that is not here is `NO_ROUTE`. */
  readonly labels: ReadonlyMap<string, readonly string[]>
  readonly onError: readonly string[]
  /** For a loop: the label on which it goes round. */
  readonly repeats?: string
}

/** Every node that a node may lead to. */
export const allTargets = ({ next, labels, onError }: Wiring): string[] => [next, ...labels.values(), onError].flat()
