import type { Jump } from '#core/changes/forgotten.ts'
import type { ForkPoint, Memory, SavedForks } from '#core/session/memory.ts'
import type { SessionRecord } from '#core/session/session.ts'
import type { ForkChange, ForkHistory } from '../store/fork-table.ts'
import type { Store } from '../store/store.ts'

type SessionIds = Pick<SessionRecord, 'id' | 'nativeId'>

/** Keeps the places at which each session's conversation can be forked. The agent forks it when it next starts. */
export interface Forks {
  /** By checkpoint. */
  points(session: string): Promise<ReadonlyMap<string, ForkPoint>>
  jumps(session: string): Promise<Jump[]>
  /** The conversation that the next start takes up. With `at`, it must fork it there, after a rewind or as a new fork. */
  toResume(session: SessionIds): Promise<Memory>
  /** What the agent remembers now. Without `at`, where that ends is not known. */
  latest(session: SessionIds): Promise<Memory>
  /** Has a new session begin as a fork of another's conversation. */
  borrow(session: string, memory: Memory): Promise<void>
  /** The session has a conversation of its own now, or is to start afresh. */
  endBorrowing(session: string): Promise<void>
  /** Keeps what the agent remembers now under a prompt's checkpoint. */
  beforePrompt(session: SessionIds, checkpoint: string): Promise<void>
  /** Notes where a conversation ends. Without `at`, it has grown by something unknown. */
  reach(session: string, nativeId: string, at?: string): Promise<void>
  /** Chooses what the agent is to remember, and keeps what it remembers now under `undo`. */
  choose(session: SessionIds, target: Memory, undo: { checkpoint: string; alone: boolean }): Promise<void>
  addJump(session: string, jump: Jump): Promise<void>
  save(session: string): Promise<SavedForks>
  /** Another agent has the session. It can take up none of its conversations, but only those that were saved for it. */
  replaceConversations(session: string, saved?: SavedForks): Promise<void>
  /** The session has been deleted, and its rows with it. */
  forget(session: string): void
}

function memoryToResume({ chosen }: ForkHistory, nativeId: string | null): Memory {
  const applies = chosen?.borrowed ? nativeId === null : chosen?.nativeId === nativeId
  return chosen && applies ? chosen : { nativeId }
}

function latestMemory(history: ForkHistory, own: string | null): Memory {
  const memory = memoryToResume(history, own)
  if (memory.nativeId === null || memory.at !== undefined) return memory
  return { ...memory, at: history.ends.get(memory.nativeId) }
}

function applyChange(history: ForkHistory, change: ForkChange): void {
  switch (change.type) {
    case 'point':
      history.points.set(change.checkpoint, change.point)
      break
    case 'end':
      if (change.at === undefined) history.ends.delete(change.nativeId)
      else history.ends.set(change.nativeId, change.at)
      break
    case 'chosen':
      history.chosen = change.memory
      break
    case 'left':
      history.points.clear()
      history.ends.clear()
      history.chosen = undefined
      break
    case 'jump':
      history.jumps = [...history.jumps, change.jump]
  }
}

function changesBeforePrompt(history: ForkHistory, own: string | null, checkpoint: string): ForkChange[] {
  const point = latestMemory(history, own)
  const { nativeId } = point
  if (nativeId === null) return [{ type: 'point', checkpoint, point }]
  const changes: ForkChange[] = []
  if (point.at !== undefined) changes.push({ type: 'point', checkpoint, point })
  // A turn that is killed never says where it ended.
  if (memoryToResume(history, own).at === undefined) changes.push({ type: 'end', nativeId })
  return changes
}

function changesToRestore({ points, ends, chosen }: SavedForks): ForkChange[] {
  return [
    ...Object.entries(points).map(([checkpoint, point]): ForkChange => ({ type: 'point', checkpoint, point })),
    ...Object.entries(ends).map(([nativeId, at]): ForkChange => ({ type: 'end', nativeId, at })),
    ...(chosen ? [{ type: 'chosen', memory: chosen } as const] : []),
  ]
}

export function createForks(store: Store): Forks {
  const histories = new Map<string, Promise<ForkHistory>>()

  async function load(session: string): Promise<ForkHistory> {
    const stored = await store.read('forkHistory', session)
    if (stored.ok) return stored.value
    histories.delete(session)
    throw new Error(stored.error)
  }

  function read(session: string): Promise<ForkHistory> {
    const history = histories.get(session) ?? load(session)
    histories.set(session, history)
    return history
  }

  /** A history that cannot be read is left as it is: that only loses a place to rewind to. */
  async function edit(session: string, changesFor: (history: ForkHistory) => ForkChange[]): Promise<void> {
    const history = await read(session).catch(() => undefined)
    if (!history) return
    for (const change of changesFor(history)) {
      applyChange(history, change)
      void store.write({ op: 'fork', session, change })
    }
  }

  return {
    points: async (session) => (await read(session)).points,
    jumps: async (session) => (await read(session)).jumps,
    toResume: async ({ id, nativeId }) => memoryToResume(await read(id), nativeId),
    latest: async ({ id, nativeId }) => latestMemory(await read(id), nativeId),
    borrow: (session, memory) =>
      edit(session, () => [{ type: 'chosen', memory: { nativeId: memory.nativeId, at: memory.at, borrowed: true } }]),
    reach: (session, nativeId, at) => edit(session, () => [{ type: 'end', nativeId, at }]),
    addJump: (session, jump) => edit(session, () => [{ type: 'jump', jump }]),
    replaceConversations: (session, saved) =>
      edit(session, () => [{ type: 'left' }, ...(saved ? changesToRestore(saved) : [])]),

    async save(session) {
      const { points, ends, chosen } = await read(session)
      return { points: Object.fromEntries(points), ends: Object.fromEntries(ends), chosen }
    },

    endBorrowing(session) {
      return edit(session, ({ chosen }) => (chosen?.borrowed ? [{ type: 'chosen', memory: { nativeId: null } }] : []))
    },

    beforePrompt({ id, nativeId }, checkpoint) {
      return edit(id, (history) => changesBeforePrompt(history, nativeId, checkpoint))
    },

    choose({ id, nativeId }, target, { checkpoint, alone }) {
      return edit(id, (history) => [
        { type: 'point', checkpoint, point: { ...memoryToResume(history, nativeId), alone } },
        { type: 'chosen', memory: { nativeId: target.nativeId, at: target.at, borrowed: target.borrowed } },
      ])
    },

    forget(session) {
      histories.delete(session)
    },
  }
}
