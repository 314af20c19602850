import type { Result } from '#core/result.ts'
import type { SessionSummary } from '#core/session/session.ts'
import type { Client } from '../client/client.ts'
import { connectBySocket } from '../client/socket.ts'
import type { Paths } from '../system/paths.ts'
import { complain } from './output.ts'
import type { KnownSession } from './sessions/describe.ts'

/** A busy host greets within a second. One that takes this long is suspended or stuck. */
const GREETING_DEADLINE_MS = 5000

/** Asks the host, if one runs. What it does not answer is `undefined`, and the store alone then serves. */
export async function askRunningHost<T>(
  paths: Paths,
  ask: (client: Client) => Promise<Result<T>>,
): Promise<T | undefined> {
  const deadline = AbortSignal.timeout(GREETING_DEADLINE_MS)
  const connected = await connectBySocket(paths.data, { kind: 'subcommand' }, deadline)
  if (!connected.ok && deadline.aborted)
    complain('The running Signalbox does not answer, so this is only what it has stored.')
  if (!connected.ok) return undefined
  const answer = await ask(connected.value).finally(connected.value.close)
  return answer.ok ? answer.value : undefined
}

/** The stored sessions, each with what it is doing now. */
export async function withStatus<Stored extends SessionSummary>(
  paths: Paths,
  stored: Stored[],
): Promise<(Stored & KnownSession)[]> {
  const views = await askRunningHost(paths, (client) => client.call('listSessions', { onlyActive: true }))
  const live = new Map(views?.map(({ id, status, failure }) => [id, { status, failure }]))
  // The store marks a turn as interrupted from its start, and it may have ended since that was read.
  const resting = views && { status: 'idle' as const, failure: null }
  return stored.map((session) => ({ ...session, ...(live.get(session.id) ?? resting) }))
}
