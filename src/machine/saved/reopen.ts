// Reopening a failed run: each task that failed is made ready again, and all else stays as it was.
import { withEnded } from '../brood.js'
import { type ChildrenState, type Child, type Ended, NOTHING, type FrameControl, type Task } from '../model/run.js'

const hasFrame = (child: Ended): child is Ended & Child => 'frame' in child

function reviveBrood(brood: ChildrenState): ChildrenState {
  const ended = brood.ended.flat()
  const live = [...brood.live, ...ended.filter(hasFrame)]
    .sort((a, b) => a.item - b.item)
    .map(({ item, frame }) => ({ item, frame: revive(frame) }))
  return {
    ...brood,
    live,
    ended: withEnded(
      [],
      ended.filter((child) => !hasFrame(child)),
    ),
  }
}

function reviveTask(task: Task): Task {
  if (task.phase !== 'spawned' && task.phase !== 'failed') return task
  // The count goes on, so a renewed request has a new id.
  const { node, count, memory, brood } = task
  return brood
    ? { node, count, memory, phase: 'spawned', brood: reviveBrood(brood) }
    : { node, count, memory: NOTHING, phase: 'ready' }
}

export const revive = <P extends FrameControl>(position: P): P => ({
  ...position,
  tasks: position.tasks.map(reviveTask),
})
