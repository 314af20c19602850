import type { Result } from '#core/result.ts'
import type { SessionStatus, SessionSummary } from '#core/session/session.ts'
import type { Client } from '../client/client.ts'
import { connectBySocket } from '../client/socket.ts'
import { openReader, type Reader } from '../host/store/reader.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { complain } from './output.ts'
import { target } from './target.ts'

/** A busy host greets within a second. One that takes this long is suspended or stuck. */
const GREETING_DEADLINE_MS = 5000

/** Runs a command on the stored data, and gives its exit code. One that reads items passes `bundle`. */
export async function withReader(
  paths: Paths,
  work: (reader: Reader) => Promise<number>,
  bundle?: Bundle,
): Promise<number> {
  const reader = openReader(paths.database, bundle)
  if (!reader.ok) return complain(reader.error)
  try {
    return await work(reader.value)
  } finally {
    reader.value.close()
  }
}

/** A stored session has a status only while a host runs. */
type KnownSession = SessionSummary & { status?: SessionStatus }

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

function stateOf({ failure, status = failure ? 'failed' : 'idle' }: KnownSession): string {
  if (status === 'failed' && failure?.resumesAt !== undefined) return 'paused'
  return status === 'failed' && failure?.kind === 'interrupted' ? 'interrupted' : status
}

/** A session as scripts see it. These names are public. */
export function describeSession(session: KnownSession) {
  const { id, title, agent, folder, branch, nativeId, mode, model, archived, usage } = session
  const createdAt = new Date(session.createdAt).toISOString()
  const resetsAt = session.failure?.resetsAt
  const updatedAt = new Date(session.updatedAt).toISOString()
  return {
    id,
    title,
    agent,
    folder,
    project: session.project.folder,
    branch,
    nativeId,
    mode,
    model,
    archived,
    createdAt,
    updatedAt,
    usage,
    state: stateOf(session),
    host: target().name,
    account: session.account ?? null,
    resetsAt: resetsAt === undefined ? null : new Date(resetsAt).toISOString(),
  }
}
