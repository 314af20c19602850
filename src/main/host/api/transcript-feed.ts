import type { TranscriptUpdate } from '#core/contract/contract.ts'

/** Past this many waiting patches, loading the page again is cheaper than sending them. */
const MAX_PATCHES = 400
/** A far client's answer takes a round trip, so it is sent this many updates ahead, a frame apart. */
const FAR_UPDATES_AHEAD = 16
const FRAME_MS = 16

/** Passes on the updates of a connection's sessions at the pace that the client takes them, so no flood buries it. */
export interface TranscriptFeed {
  watch(sessions: string[]): void
  isWatching(session: string): boolean
  add(update: TranscriptUpdate): void
  /** The client is ready for more. */
  next(): void
}

export function createTranscriptFeed(send: (update: TranscriptUpdate) => void, isFar = false): TranscriptFeed {
  const waiting = new Map<string, TranscriptUpdate['patches']>()
  let watched = new Set<string>()
  const ahead = isFar ? FAR_UPDATES_AHEAD : 1
  let allowed = ahead
  let pause: NodeJS.Timeout | undefined

  function flush(): void {
    if (allowed === 0 || pause || waiting.size === 0) return
    const updates = [...waiting]
    waiting.clear()
    allowed--
    if (isFar) pause = setTimeout(resume, FRAME_MS).unref()
    for (const [session, patches] of updates) send({ session, patches })
  }

  function resume(): void {
    pause = undefined
    flush()
  }

  function next(): void {
    allowed = Math.min(allowed + 1, ahead)
    flush()
  }

  return {
    next,
    isWatching: (session) => watched.has(session),

    watch(sessions) {
      watched = new Set(sessions)
      for (const session of waiting.keys()) if (!watched.has(session)) waiting.delete(session)
      allowed = ahead
      flush()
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
