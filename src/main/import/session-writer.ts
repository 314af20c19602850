import { dirname } from 'node:path'
import type { LogLine } from '#core/log.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { Services } from '../services.ts'
import type { Session } from '../sessions/session.ts'
import { newSessionId } from '../sessions/sessions.ts'
import type { Write } from '../store/engine.ts'
import type { Conversation } from './survey.ts'

export type ImportServices = Pick<Services, 'store' | 'sessions'>

const firstRecordKey = ({ source, firstKey }: Conversation) => `imported:${source.agent}:${firstKey}`

/** The session that holds this conversation: by its id, or by its first record where either side has no id. */
export async function findSession(services: ImportServices, found: Conversation): Promise<Result<Session | undefined>> {
  const { store, sessions } = services
  const remembered = await store.read('state', firstRecordKey(found))
  if (!remembered.ok) return remembered
  const own = sessions.list().filter(({ agent }) => agent === found.source.agent)
  // A fork starts with the same record as its original, but has another id.
  const match =
    own.find(({ nativeId }) => nativeId === found.nativeId) ??
    own.find(({ id, nativeId }) => id === remembered.value && (nativeId === null || found.nativeId === undefined))
  return match ? sessions.get(match.id) : ok(undefined)
}

/** Stands in for a folder that the records do not name. */
export const fallbackFolder = ({ path, files }: Conversation): string => (files[0] === path ? dirname(path) : path)

/** Appends a conversation's lines as one run. A new session is stored together with its first lines, or not at all. */
export function createSessionWriter(
  { store, sessions }: ImportServices,
  found: Conversation,
  known: Session | undefined,
) {
  const id = known?.view().id ?? newSessionId()
  let session = known
  let lastTime: number | undefined
  const ended = Promise.withResolvers<void>()
  const isDeleted = () => session !== undefined && !sessions.get(id).ok

  function create(ts: number): Session {
    void store.write({ op: 'state', key: firstRecordKey(found), value: id })
    const folder = found.folder ?? fallbackFolder(found)
    const nativeId = found.nativeId ?? null
    return sessions.adopt({ id, agent: found.source.agent, folder, nativeId, createdAt: ts, updatedAt: ts })
  }

  /** A title that the user gave stays. */
  function refresh(current: Session, newest: number): void {
    const { title, nativeId, updatedAt, usage } = current.view()
    current.update({
      title: title || (found.title ?? ''),
      nativeId: nativeId ?? found.nativeId ?? null,
      updatedAt: Math.max(updatedAt, newest),
      usage: found.usage ?? usage,
    })
  }

  return {
    session: () => session,

    /** Resolves when the lines are committed. */
    async append(lines: LogLine[]): Promise<Result<void>> {
      const [first, last] = [lines[0], lines.at(-1)]
      if (!first || !last) return ok()
      if (isDeleted()) return fail('Its session was deleted during the import.')
      session ??= create(first.ts)
      if (lastTime === undefined) {
        if (session.hasProcess()) return fail('Its session was started during the import. Import it again later.')
        session.setExtras({ after: ended.promise })
      }
      refresh(session, last.ts)
      const begin: Write[] =
        lastTime === undefined ? [{ op: 'begin-run', session: id, format: found.source.format.id }] : []
      lastTime = last.ts
      await store.write(...begin, { op: 'append', session: id, lines })
      return ok()
    },

    async end(): Promise<void> {
      if (lastTime === undefined || isDeleted()) return
      await store.write({ op: 'end-run', session: id, exit: { type: 'exit', reason: 'exited' }, ts: lastTime })
      ended.resolve()
    },
  }
}
