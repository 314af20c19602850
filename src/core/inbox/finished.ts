import type { SessionStatus } from '../session/session.ts'

/** Whether a change of status ends a piece of work. */
export function hasFinished(
  agent: { terminal?: boolean; conversational?: boolean },
  was: SessionStatus,
  is: SessionStatus,
): boolean {
  // A terminal goes idle after every command, so that does not count.
  if (agent.terminal) return false
  if (agent.conversational) return was === 'working' && (is === 'idle' || is === 'background')
  return (was === 'working' || was === 'background') && is === 'idle'
}
