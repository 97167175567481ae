import { AbstractChat, DefaultChatTransport } from 'ai'

/** The class behind `useChat`, with its state in a plain object. */
export function createChat(transport) {
  const state = {
    status: 'ready',
    messages: [],
    pushMessage: (message) => void state.messages.push(structuredClone(message)),
    popMessage: () => void state.messages.pop(),
    replaceMessage: (index, message) => void (state.messages[index] = structuredClone(message)),
    snapshot: (value) => structuredClone(value),
  }
  return new (class extends AbstractChat {})({ state, transport: new DefaultChatTransport(transport) })
}

/** The last message in brief. */
export const shown = (chat) =>
  chat.lastMessage.parts.map(({ type, text, state }) => (type === 'text' ? text : state ? `${type} ${state}` : type))

export async function answerApproval(chat, approved, reason?) {
  const { approval } = chat.lastMessage.parts.find(({ state }) => state === 'approval-requested')
  await chat.addToolApprovalResponse({ id: approval.id, approved, reason })
}
