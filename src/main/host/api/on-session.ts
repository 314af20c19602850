import type { Result } from '#core/result.ts'
import type { Session } from '../sessions/session.ts'
import type { Sessions } from '../sessions/sessions.ts'

type Answer<Reply> = Result<Reply> | Promise<Result<Reply>>

/** What a group of operations does before or after each of them. */
type Around = <Reply>(act: () => Answer<Reply>, session: Session) => Answer<Reply>

/** Gives the function that makes a handler of an operation on the session that its input names. */
export function onSession(sessions: Sessions, around: Around = (act) => act()) {
  return <Input extends { session: string }, Reply>(act: (session: Session, input: Input) => Answer<Reply>) =>
    async (input: Input): Promise<Result<Reply>> => {
      const session = sessions.get(input.session)
      return session.ok ? around(() => act(session.value, input), session.value) : session
    }
}
