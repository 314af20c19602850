import { formatOf } from '#adapters/registry.ts'
import { consoleLine, type LogLine } from '#core/log.ts'
import type { Result } from '#core/result.ts'
import { addUsage } from '#core/session/session.ts'
import type { Bookmark } from '../../store/bookmark-table.ts'
import type { Store } from '../../store/store.ts'
import type { SessionData } from '../session-data.ts'
import { spendingNow } from '../spending.ts'
import { type Added, readAdded } from './history-file.ts'

/** For each session that is away, where its history ended when it left. They are stored, so a crash loses none. */
export interface Bookmarks {
  /** Resolves once it is committed. */
  put(session: string, bookmark: Bookmark): Promise<void>
  /** Appends what follows the session's bookmark, if it has one. One commit does that and drops the bookmark. */
  catchUp(session: Pick<SessionData, 'record' | 'view' | 'update'>): Promise<void>
}

function linesOf(added: Result<Added>, ts: number): LogLine[] {
  if (!added.ok) {
    const text = `The turns made in the agent’s own terminal cannot be shown here. ${added.error}`
    return [consoleLine({ type: 'notice', level: 'warning', text }, ts)]
  }
  const text = 'Continued in the agent’s own terminal, under its own permissions.'
  return added.value.shows ? [consoleLine({ type: 'notice', level: 'info', text }, ts), ...added.value.lines] : []
}

export function createBookmarks(store: Store): Bookmarks {
  let loading: Promise<Result<Map<string, Bookmark>>> | undefined

  async function load(): Promise<Result<Map<string, Bookmark>>> {
    const stored = await store.read('bookmarks')
    // The next call tries again. Taken for missing, a bookmark would be written over.
    if (!stored.ok) loading = undefined
    return stored
  }

  function read(): Promise<Result<Map<string, Bookmark>>> {
    loading ??= load()
    return loading
  }

  return {
    async put(session, bookmark) {
      const bookmarks = await read()
      if (!bookmarks.ok) throw new Error(bookmarks.error)
      // One that is still there marks turns that have yet to come back.
      if (bookmarks.value.get(session)?.file === bookmark.file) return
      bookmarks.value.set(session, bookmark)
      await store.write({ op: 'bookmark', session, bookmark })
    },

    async catchUp(session) {
      const bookmarks = await read()
      if (!bookmarks.ok) return
      const { id } = session.record()
      const bookmark = bookmarks.value.get(id)
      if (!bookmark) return
      const added = await readAdded(bookmark, formatOf(bookmark.format))
      const ts = Date.now()
      const lines = linesOf(added, ts)
      bookmarks.value.delete(id)
      // Not awaited, as a full disk must not hold up a quit. Later writes follow these.
      void store.write({ op: 'delete-bookmark', session: id })
      if (lines.length === 0) return
      if (added.ok) {
        session.update({ usage: addUsage(session.view().usage, added.value.usage), updatedAt: ts })
        void store.write(spendingNow(session.view(), [added.value.usage]))
      }
      void store.write(
        { op: 'begin-run', session: id, format: bookmark.format },
        { op: 'append', session: id, lines },
        { op: 'end-run', session: id, exit: { type: 'exit', reason: 'exited' }, ts },
      )
    },
  }
}
