import type { TranscriptUpdate } from '#core/contract/contract.ts'
import type { ItemPatch } from '#core/transcript/item.ts'

/** Past this many waiting patches, loading the page again is cheaper than sending them. */
const MAX_PATCHES = 400

export type TranscriptFeed = ReturnType<typeof createTranscriptFeed>

/** Passes on the watched session's news at the pace that the page takes it, so a flood cannot bury the page. */
export function createTranscriptFeed(send: (news: TranscriptUpdate) => void) {
  let session: string | null = null
  let waiting: ItemPatch[] | null | undefined
  let ready = true

  function flush(): void {
    if (!ready || session === null || waiting === undefined) return
    send({ session, patches: waiting })
    waiting = undefined
    ready = false
  }

  return {
    watch(next: string | null): void {
      session = next
      waiting = undefined
      ready = true
    },
    add({ session: from, patches }: TranscriptUpdate): void {
      if (from !== session) return
      const all = patches && waiting !== null ? (waiting ?? []).concat(patches) : null
      waiting = all && all.length <= MAX_PATCHES ? all : null
      flush()
    },
    next(): void {
      ready = true
      flush()
    },
  }
}
