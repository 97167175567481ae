// The definitions of spec/steps.md, each as a search of its own. Nothing here uses src/.

/** The virtual root is numbered after the nodes. */
export function definitions({ start, nodes }) {
  const root = nodes.length
  const all = [...nodes.keys(), root]
  const targets = (node) => (node === root ? start : [...nodes[node].next, ...(nodes[node].round ?? [])])

  function reach(from, edges, allowed = () => true) {
    const found = new Set(from.filter(allowed))
    for (const node of found) for (const target of edges(node)) if (allowed(target)) found.add(target)
    return found
  }

  const live = reach([root], targets)
  const without = all.map((upper) => reach([root], targets, (node) => node !== upper))
  const dominates = (upper, lower) => live.has(lower) && !without[upper].has(lower)
  const nearest = (uppers) => uppers.find((one) => uppers.every((other) => dominates(other, one)))
  const immediate = all.map((node) => nearest(all.filter((upper) => upper !== node && dominates(upper, node))))

  const waysUnder = (top, loop, from) =>
    reach(
      from,
      (node) => (node === loop ? [] : targets(node)),
      (node) => dominates(top, node),
    )

  function topOf(loop) {
    const { round } = nodes[loop]
    const isBeneath = (node) => node !== loop && dominates(loop, node)
    const reentries = [...reach(round, (node) => (isBeneath(node) ? nodes[node].next : []))].filter(
      (node) => !isBeneath(node) && reach([node], (passed) => nodes[passed].next).has(loop),
    )
    const isTop = (upper) =>
      reentries.length > 0 ? reentries.every((node) => dominates(upper, node)) : waysUnder(upper, loop, round).has(loop)
    return nearest(all.filter((upper) => dominates(upper, loop) && isTop(upper))) ?? loop
  }

  function bodyOf(loop) {
    const top = topOf(loop)
    const onWays = [...waysUnder(top, loop, nodes[loop].round)].filter((node) => waysUnder(top, loop, [node]).has(loop))
    return new Set([loop, ...onWays])
  }

  function enclosedBy(loop) {
    const top = topOf(loop)
    const following = reach(
      nodes[loop].next,
      (node) => nodes[node].next,
      (node) => node !== top && dominates(top, node),
    )
    return [...bodies.get(loop)].filter((inner) => bodies.get(inner)?.has(loop) === false && !following.has(inner))
  }

  const bodies = new Map([...live].filter((node) => nodes[node]?.round).map((loop) => [loop, bodyOf(loop)]))

  const comesRound = (node) => reach(targets(node), targets, (passed) => passed !== immediate[node]).has(node)

  function holds(other, node) {
    if (other === node) return false
    const holdsBoth = (loop) => bodies.get(loop)?.has(other) && bodies.get(loop).has(node)
    const edges = (from) => (holdsBoth(from) && comesRound(node) ? nodes[from].next : targets(from))
    return dominates(node, other) || reach([other], edges, (passed) => passed !== immediate[node]).has(node)
  }

  const held = nodes.map((_, node) => all.filter((other) => other !== root && live.has(other) && holds(other, node)))

  function active(reached) {
    const holders = (node) => held[node].filter((other) => reached.includes(other))
    const free = reached.filter((node) => holders(node).length === 0)
    if (free.length > 0) return free
    const behind = (node) => reach([node], holders)
    return [reached.find((node) => [...behind(node)].every((other) => behind(other).has(node)))]
  }

  return { live, dominates, immediate, bodies, enclosedBy, comesRound, active }
}

/** How often each block's node runs when parallel branches are simply run one after the other. */
export function visitsOf(blocks) {
  const visits = new Map()
  const visit = (block) => visits.set(block, (visits.get(block) ?? 0) + 1).get(block)
  const runAll = (sequence) => sequence.forEach(run)

  function run(block) {
    if (block.kind === 'parallel') return block.branches.forEach(runAll)
    if (block.kind === 'act') return visit(block)
    if (block.kind === 'choice') {
      const { replies } = block.actor
      return runAll(block.arms[replies[(visit(block) - 1) % replies.length].ok === 'left' ? 0 : 1])
    }
    if (!block.testsFirst) runAll(block.body)
    for (let pass = 0; visit(block), pass < block.loop.most; pass++) runAll(block.body)
  }

  runAll(blocks)
  return visits
}
