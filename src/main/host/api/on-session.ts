import type { Result } from '#core/result.ts'
import type { Session } from '../sessions/session.ts'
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

/** As `onSession`, but each answer waits until what its operation changed is committed. */
export function onStoredSession(sessions: Sessions, store: Store) {
  return onSession(sessions, async (act) => {
    const result = await act()
    await store.unlessStalled()
    return result
  })
}
