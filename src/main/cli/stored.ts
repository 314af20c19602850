import { fail, ok, type Result } from '#core/result.ts'
import type { SessionSummary } from '#core/session/session.ts'
import { openReader, type Reader } from '../host/store/reader.ts'
import type { Paths } from '../system/paths.ts'
import { complain } from './output.ts'

/** Runs a command on the stored data, and gives its exit code. */
export async function withReader(paths: Paths, work: (reader: Reader) => Promise<number>): Promise<number> {
  const reader = openReader(paths.database)
  if (!reader.ok) return complain(reader.error)
  try {
    return await work(reader.value)
  } finally {
    reader.value.close()
  }
}

export function findSession(reader: Reader, id: string): Result<SessionSummary> {
  const session = reader.sessions().find((stored) => stored.id === id)
  return session ? ok(session) : fail(`There is no session ${id}. \`signalbox sessions\` lists them.`)
}

/** A session as scripts see it. These names are public. */
export function describeSession(session: SessionSummary) {
  const { id, title, agent, folder, branch, nativeId, mode, model, archived, usage } = session
  const createdAt = new Date(session.createdAt).toISOString()
  const updatedAt = new Date(session.updatedAt).toISOString()
  const project = session.project.folder
  return { id, title, agent, folder, project, branch, nativeId, mode, model, archived, createdAt, updatedAt, usage }
}
