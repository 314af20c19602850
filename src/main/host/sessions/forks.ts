import { z } from 'zod'
import type { Jump } from '#core/changes/forgotten.ts'
import type { SessionRecord } from '#core/session/session.ts'
import { readState, shapedLike } from '../store/state.ts'
import type { Store } from '../store/store.ts'

/** What an agent remembers: one of its conversations, whole or only up to `at`. With no id, nothing. */
export interface Memory {
  nativeId: string | null
  at?: string
}

/** `alone` marks the undo of a rewind that overwrote no files, and so has no checkpoint in git. */
type Point = Memory & { alone?: boolean }

interface Book {
  /** By checkpoint, what the agent remembered before that prompt or rewind. */
  points: Record<string, Point>
  /** By conversation, where it ends, while that is known. */
  ends: Record<string, string | undefined>
  /** Where the last rewind led. It is spent once the session has another native id, which is the fork's. */
  chosen?: Memory
  jumps?: Jump[]
}

type Place = Pick<SessionRecord, 'id' | 'nativeId'>

const storedBook = shapedLike<Book>(z.object({ points: z.object({}), ends: z.object({}) }))

const keyOf = (session: string) => `forks:${session}`

const cutOf = ({ chosen }: Book, nativeId: string | null) => (chosen?.nativeId === nativeId ? chosen.at : undefined)

export type Forks = ReturnType<typeof createForks>

/** Keeps the places at which each session's conversation can be forked. The agent forks it when it next starts. */
export function createForks(store: Store) {
  const books = new Map<string, Promise<Book>>()

  async function load(session: string): Promise<Book> {
    const stored = await readState(store, keyOf(session), storedBook)
    if (stored.ok) return stored.value ?? { points: {}, ends: {} }
    books.delete(session)
    throw new Error(stored.error)
  }

  function read(session: string): Promise<Book> {
    const book = books.get(session) ?? load(session)
    books.set(session, book)
    return book
  }

  /** A book that cannot be read is left as it is: that only loses a place to rewind to. */
  async function edit(session: string, change: (book: Book) => void): Promise<void> {
    const book = await read(session).catch(() => undefined)
    if (!book) return
    change(book)
    void store.write({ op: 'state', key: keyOf(session), value: JSON.stringify(book) })
  }

  return {
    points: async (session: string) => (await read(session)).points,

    jumps: async (session: string) => (await read(session)).jumps,

    /** Where the next start must fork the conversation, if a rewind still waits for that. */
    pending: async ({ id, nativeId }: Place) => cutOf(await read(id), nativeId),

    beforePrompt: ({ id, nativeId }: Place, checkpoint: string) =>
      edit(id, (book) => {
        const cut = cutOf(book, nativeId)
        const at = nativeId === null ? undefined : (cut ?? book.ends[nativeId])
        if (nativeId === null || at !== undefined) book.points[checkpoint] = { nativeId, at }
        // A turn that is killed never says where it ended.
        if (nativeId !== null && cut === undefined) delete book.ends[nativeId]
      }),

    /** Without `at`, the conversation has grown by something unknown. */
    reach: (session: string, nativeId: string, at?: string) =>
      edit(session, ({ ends }) => {
        ends[nativeId] = at
      }),

    /** Chooses what the agent is to remember, and keeps what it remembers now under `undo`. */
    choose: ({ id, nativeId }: Place, target: Memory, undo: { checkpoint: string; alone: boolean }) =>
      edit(id, (book) => {
        book.points[undo.checkpoint] = { nativeId, at: cutOf(book, nativeId), alone: undo.alone }
        book.chosen = { nativeId: target.nativeId, at: target.at }
      }),

    addJump: (session: string, jump: Jump) =>
      edit(session, (book) => {
        book.jumps = [...(book.jumps ?? []), jump]
      }),

    forget(session: string): void {
      books.delete(session)
      void store.write({ op: 'state', key: keyOf(session), value: '' })
    },
  }
}
