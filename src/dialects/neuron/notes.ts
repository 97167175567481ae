// What Studio's loop keeps between nodes, outside the state.
import { defineNote, type NewNames, type NoteKind } from '../../machine/model/notes.js'
import * as C from '../../value/codec.js'

/** A person's question, rendered and not yet answered. */
export const QuestionCodec = C.shape({ node: C.text, prompt: C.text }, {})
export type Question = C.TypeOf<typeof QuestionCodec>

export const renameQuestion = (question: Question, { node }: NewNames): Question => ({
  ...question,
  node: node(question.node),
})

const NodeIds = C.list(C.text)

export const OpenQuestion = defineNote('question', QuestionCodec, renameQuestion)

/** In a branch: the join at which it ends. */
export const BranchEnd = defineNote('join', C.text, (id, { node }) => node(id))

/** How many nodes have run in this branch, or since the last reply. Absent on the main path before its first pause. */
export const NodesRun = defineNote('ran', C.integer(0))

/** In a branch that goes on after a pause: the person's reply. */
export const Reply = defineNote('reply', C.text)

/** The node that runs next, whichever are reached: a branch's first, or a fork's join once its branches have run. */
export const NextNode = defineNote('onward', NodeIds, (ids, { node }) => ids.map(node))

/** From a fork to its join: each branch's result. */
export const BranchResults = defineNote('results', C.json)

/** `isNode` tells the ids that the graph has, which is all that a note may lead to. */
export function noteKinds(isNode: (id: string) => boolean): NoteKind[] {
  const fits: NoteKind['fits'] = (ids) => NodeIds.is(ids) && ids.every(isNode)
  return [OpenQuestion, BranchEnd, NodesRun, Reply, { ...NextNode, fits }, BranchResults]
}
