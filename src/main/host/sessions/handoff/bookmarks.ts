import { z } from 'zod'
import { formatOf } from '#adapters/registry.ts'
import { consoleLine, type LogLine } from '#core/log.ts'
import { ok, type Result } from '#core/result.ts'
import { addUsage } from '#core/session/session.ts'
import type { Write } from '../../store/engine.ts'
import { readStateList, shapedLike } from '../../store/state.ts'
import type { Store } from '../../store/store.ts'
import type { Session } from '../session.ts'
import { type Added, type Bookmark, readAdded } from './history-file.ts'

const KEY = 'handoffs'

type Note = Bookmark & { format: string }
type Notes = Map<string, Note>

const noteOfSession = z.tuple([z.string(), shapedLike<Note>(z.object({ format: z.string() }))])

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
  let loading: Promise<Result<Notes>> | undefined

  async function load(): Promise<Result<Notes>> {
    const stored = await readStateList(store, KEY, noteOfSession)
    if (stored.ok) return ok(new Map(stored.value))
    // Taken for empty, they would be written over.
    loading = undefined
    return stored
  }

  function read(): Promise<Result<Notes>> {
    loading ??= load()
    return loading
  }

  const saving = (notes: Notes): Write => ({ op: 'state', key: KEY, value: JSON.stringify([...notes]) })

  return {
    /** Resolves once it is committed. */
    async put(session: string, note: Note): Promise<void> {
      const notes = await read()
      if (!notes.ok) throw new Error(notes.error)
      // One that is still there marks turns that have yet to come back.
      const earlier = notes.value.get(session)
      await store.write(saving(notes.value.set(session, earlier?.file === note.file ? earlier : note)))
    },

    /** Appends what follows the session's bookmark, if it has one. One write does that and drops the bookmark. */
    async catchUp(session: Session): Promise<void> {
      const loaded = await read()
      if (!loaded.ok) return
      const notes = loaded.value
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
