import { formatOf } from '#adapters/registry.ts'
import { consoleLine, type LogLine } from '#core/log.ts'
import type { Result } from '#core/result.ts'
import { addUsage } from '#core/session/session.ts'
import type { Session } from '../sessions/session.ts'
import type { Write } from '../store/engine.ts'
import type { Store } from '../store/store.ts'
import { type Added, type Bookmark, readAdded } from './history-file.ts'

const KEY = 'handoffs'

type Note = Bookmark & { format: string }

export type Bookmarks = ReturnType<typeof createBookmarks>

function linesOf(added: Result<Added>, ts: number): LogLine[] {
  if (!added.ok) {
    const text = `The turns made in the agent’s own terminal cannot be shown here. ${added.error}`
    return [consoleLine({ type: 'notice', level: 'warning', text }, ts)]
  }
  const text = 'Continued in the agent’s own terminal, under its own permissions.'
  return added.value.shows ? [consoleLine({ type: 'notice', level: 'info', text }, ts), ...added.value.lines] : []
}

/** For each session that is away, where its history ended when it left. They are stored, so a crash loses none. */
export function createBookmarks(store: Store) {
  const loaded = store
    .read('state', KEY)
    .then((stored) => new Map<string, Note>(JSON.parse((stored.ok && stored.value) || '[]')))
  const saving = (notes: Map<string, Note>): Write => ({ op: 'state', key: KEY, value: JSON.stringify([...notes]) })

  return {
    /** Resolves once it is committed. */
    async put(session: string, note: Note): Promise<void> {
      const notes = await loaded
      await store.write(saving(notes.set(session, note)))
    },

    /** Appends what follows the session's bookmark, if it has one. One write does that and drops the bookmark. */
    async catchUp(session: Session): Promise<void> {
      const notes = await loaded
      const { id } = session.view()
      const note = notes.get(id)
      if (!note) return
      const added = await readAdded(note, formatOf(note.format))
      const ts = Date.now()
      const lines = linesOf(added, ts)
      notes.delete(id)
      // Not awaited, as a full disk must not hold up a quit. Later writes follow these.
      if (lines.length === 0) return void store.write(saving(notes))
      if (added.ok) session.update({ usage: addUsage(session.view().usage, added.value.usage), updatedAt: ts })
      void store.write(
        { op: 'begin-run', session: id, format: note.format },
        { op: 'append', session: id, lines },
        { op: 'end-run', session: id, exit: { type: 'exit', reason: 'exited' }, ts },
        saving(notes),
      )
    },
  }
}
