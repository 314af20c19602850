import type { ExitReason } from '#core/log.ts'
import type { Result } from '#core/result.ts'
import type { SessionRecord, SessionView } from '#core/session/session.ts'
import type { Store } from '../../store/store.ts'

/** A session, as far as an import is concerned with it. */
export interface TargetSession {
  view(): SessionView
  update(changes: Partial<Omit<SessionRecord, 'queue'>>): void
  close(reason: ExitReason): Promise<void>
}

/** What an import asks of the host's sessions. */
interface TargetSessions {
  get(id: string): Result<TargetSession>
  adopt(seed: Pick<SessionRecord, 'agent' | 'folder'> & Partial<SessionRecord>): TargetSession
  /** Keeps a session's agent from starting until `finish`. */
  beginImport(id: string): Result<{ finish(): void }>
}

/** Where an import puts what it reads. */
export interface ImportTarget {
  store: Store
  sessions: TargetSessions
}
