import type { Result } from '#core/result.ts'
import { type ConversationSession, conversationOf, type Session } from '../sessions/session.ts'
import type { Sessions } from '../sessions/sessions.ts'
import type { Store } from '../store/store.ts'
import type { Caller } from './handlers.ts'

type Answer<Value> = Result<Value> | Promise<Result<Value>>

/** What a group of operations does before or after each of them. */
type Around = <Value>(act: () => Answer<Value>, session: Session) => Answer<Value>

/** Gives the function that makes a handler of an operation on the session that its input names. */
export function onSession(sessions: Sessions, around: Around = (act) => act()) {
  return <Input extends { session: string }, Value>(
    act: (session: Session, input: Input, caller: Caller) => Answer<Value>,
  ) =>
    async (input: Input, caller: Caller): Promise<Result<Value>> => {
      const session = sessions.get(input.session)
      if (!session.ok) return session
      return around(() => act(session.value, input, caller), session.value)
    }
}

/** As `onSession`, for an operation that only a conversation has. It fails for any other kind. */
export function onConversation(sessions: Sessions, around?: Around) {
  const on = onSession(sessions, around)
  return <Input extends { session: string }, Value>(
    act: (conversation: ConversationSession, input: Input, caller: Caller) => Answer<Value>,
  ) =>
    on((session, input: Input, caller) => {
      const conversation = conversationOf(session)
      return conversation.ok ? act(conversation.value, input, caller) : conversation
    })
}

/** Makes each answer wait until what its operation changed is committed. */
function untilCommitted(store: Store): Around {
  return async (act) => {
    const result = await act()
    await store.unlessStalled()
    return result
  }
}

export const onStoredSession = (sessions: Sessions, store: Store) => onSession(sessions, untilCommitted(store))

export const onStoredConversation = (sessions: Sessions, store: Store) =>
  onConversation(sessions, untilCommitted(store))
