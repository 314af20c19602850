import type { TranscriptUpdate } from '#core/contract/contract.ts'

/** Past this many waiting patches, loading the page again is cheaper than sending them. */
const MAX_PATCHES = 400

/** Passes on the updates of a connection's sessions at the pace that the client takes them, so no flood buries it. */
export interface TranscriptFeed {
  watch(sessions: string[]): void
  isWatching(session: string): boolean
  add(update: TranscriptUpdate): void
  /** The client is ready for more. */
  next(): void
}

export function createTranscriptFeed(send: (update: TranscriptUpdate) => void): TranscriptFeed {
  const waiting = new Map<string, TranscriptUpdate['patches']>()
  let watched = new Set<string>()
  let isReady = true

  function flush(): void {
    if (!isReady || waiting.size === 0) return
    const updates = [...waiting]
    waiting.clear()
    isReady = false
    for (const [session, patches] of updates) send({ session, patches })
  }

  function next(): void {
    isReady = true
    flush()
  }

  return {
    next,
    isWatching: (session) => watched.has(session),

    watch(sessions) {
      watched = new Set(sessions)
      for (const session of waiting.keys()) if (!watched.has(session)) waiting.delete(session)
      next()
    },

    add({ session, patches }) {
      if (!watched.has(session)) return
      const earlier = waiting.get(session)
      const all = patches && earlier !== null ? (earlier ?? []).concat(patches) : null
      waiting.set(session, all && all.length <= MAX_PATCHES ? all : null)
      flush()
    },
  }
}
