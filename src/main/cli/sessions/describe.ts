import type { SessionStatus, SessionSummary } from '#core/session/session.ts'
import { target } from '../target.ts'

/** A stored session has a status only while a host runs. */
export type KnownSession = SessionSummary & { status?: SessionStatus }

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
