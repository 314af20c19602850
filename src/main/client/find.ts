import { fail, ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Client } from './client.ts'

/** The one whose id is `typed`, or else the only one whose id starts with it. `advice` says where ids are listed. */
export function findByPrefix<Thing extends { id: string }>(
  things: Thing[],
  typed: string,
  { kind, advice }: { kind: string; advice: string },
): Result<Thing> {
  const exact = things.find(({ id }) => id === typed)
  if (exact) return ok(exact)
  // An unset variable in a script must not stand for the only session.
  const fitting = typed === '' ? [] : things.filter(({ id }) => id.toLowerCase().startsWith(typed.toLowerCase()))
  const [first, second] = fitting
  if (!first) return fail(`There is no ${kind} ${typed}. ${advice}`, 'not-found')
  if (!second) return ok(first)
  return fail(
    `${typed} is the start of ${fitting.length} ${kind}s, such as ${first.id} and ${second.id}. Give more of it.`,
  )
}

export function findSession<Session extends { id: string }>(sessions: Session[], typed: string): Result<Session> {
  return findByPrefix(sessions, typed, { kind: 'session', advice: '`signalbox sessions` lists them.' })
}

/** As `findSession`, among the sessions that the client's host has now. */
export async function askForSession(client: Client, typed: string): Promise<Result<SessionView>> {
  const sessions = await client.call('listSessions', { startingWith: typed })
  return sessions.ok ? findSession(sessions.value, typed) : sessions
}
