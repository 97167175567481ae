// The outside of a run: it takes requests, and deals out a case's answers in rounds (CASE-5).
import { interrupt, isGraphInterrupt } from '@langchain/langgraph'

function byPlace({ place: a }, { place: b }) {
  const index = a.findIndex((part, at) => part !== b[at])
  return index < 0 ? 0 : a[index] - b[index]
}

export function hostOf(answers) {
  const script = new Map(Object.entries(answers).map(([name, entries]) => [name, [...entries]]))
  const calls = new Set()
  const pauses = new Map()
  const shown = new Map()

  function take({ name, refuses }) {
    const entries = script.get(name) ?? []
    while (entries.length > 0) {
      const entry = entries.shift()
      if (!refuses(entry)) return entry
    }
  }

  const pending = () => [...calls, ...pauses.values()].sort(byPlace)

  return {
    /** Like a client of a model or a tool, it gives up when LangGraph aborts the task. */
    call: (asked, signal) =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted()
        const request = { ...asked, resolve }
        calls.add(request)
        signal.addEventListener('abort', () => calls.delete(request) && reject(signal.reason))
      }),

    /** The question is noted as it is raised: `invoke` reports it only once the rest of the step has ended. */
    pause(asked) {
      try {
        return interrupt(asked.gist)
      } catch (error) {
        const id = isGraphInterrupt(error) && error.interrupts[0].id
        if (id && !pauses.has(id)) pauses.set(id, { ...asked, id })
        throw error
      }
    },

    /** Begins a round. */
    show() {
      for (const request of pending().filter(({ isShown }) => !isShown)) {
        shown.set(request.name, [...(shown.get(request.name) ?? []), request.gist])
        request.isShown = true
      }
    },

    /** Whether any call got an answer. */
    answerCalls() {
      const before = calls.size
      for (const request of [...calls].sort(byPlace)) {
        const answer = take(request)
        if (answer && calls.delete(request)) request.resolve(answer)
      }
      return calls.size < before
    },

    /** Forgets the questions that a paused graph does not report. */
    keepPauses(interrupts) {
      const open = new Set(interrupts.map(({ id }) => id))
      for (const id of pauses.keys()) if (!open.has(id)) pauses.delete(id)
    },

    /** The answers to resume with, by interrupt. */
    answerPauses() {
      const resume = {}
      for (const request of [...pauses.values()].sort(byPlace)) {
        const answer = take(request)
        if (answer && pauses.delete(request.id)) resume[request.id] = answer
      }
      return resume
    },

    requests: () => Object.fromEntries(shown),
    waiting: () => [...new Set(pending().map(({ name }) => name))].sort(),
  }
}
