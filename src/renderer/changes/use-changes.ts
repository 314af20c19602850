import { atom, useSetAtom } from 'jotai'
import { useEffect, useLayoutEffect, useState } from 'react'
import type { Changes, Scope } from '#core/changes/changes.ts'
import type { Jump } from '#core/changes/forgotten.ts'
import type { SessionView } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import type { ItemPatch } from '#core/transcript/item.ts'
import { bridge } from '../bridge.ts'
import { onNews } from '../paging/news.ts'

/** Soon enough to feel live. */
const POLL_MS = 2000
/** In a repository where git is slow, it rests this many times as long as it worked. */
const REST_FACTOR = 4

/** The prompts of the session on screen that can be rewound to. */
export const checkpointsAtom = atom<ReadonlySet<string>>(new Set<string>())

/** The rewinds of that session's conversation. */
export const jumpsAtom = atom<readonly Jump[]>([])

/** Signalbox itself has changed files, or committed them. */
export const filesTouched = createSignal()

const mayChangeFiles = (patch: ItemPatch) =>
  patch.op === 'put' && patch.item.kind === 'step' && patch.item.state !== 'running'

export type ScopedChanges = Changes & { scope: Scope }

/** Asks when the agent has done something, and on a timer too while `live`. One question is out at a time. */
export function useChanges({ id: session, status }: SessionView, scope: Scope, live: boolean) {
  const [changes, setChanges] = useState<ScopedChanges>()
  const setCheckpoints = useSetAtom(checkpointsAtom)
  const setJumps = useSetAtom(jumpsAtom)
  useLayoutEffect(() => () => setJumps([]), [session, setJumps])
  const [moved] = useState(() => createSignal())
  useEffect(() => moved.emit(), [moved, status])

  useEffect(() => {
    let timer: number | undefined
    let [asking, stale, ended] = [false, false, false]

    async function ask(): Promise<void> {
      clearTimeout(timer)
      timer = undefined
      stale = asking
      if (asking || document.hidden) return
      asking = true
      const started = performance.now()
      const answer = await bridge.changes({ session, scope })
      asking = false
      if (ended) return
      const found = answer.ok ? answer.value : { files: [], total: 0, checkpoints: [], remark: answer.error }
      setChanges({ ...found, scope })
      setCheckpoints((known) => {
        const same = known.size === found.checkpoints.length && found.checkpoints.every((id) => known.has(id))
        return same ? known : new Set(found.checkpoints)
      })
      const jumps = answer.ok ? answer.value.jumps : undefined
      if (jumps) setJumps((known) => (known.length === jumps.length ? known : jumps))
      const rest = REST_FACTOR * (performance.now() - started)
      if (stale || live) timer = window.setTimeout(ask, stale ? Math.min(rest, POLL_MS) : Math.max(rest, POLL_MS))
    }

    function askSoon(): void {
      if (asking) stale = true
      else timer ??= window.setTimeout(ask, POLL_MS)
    }

    void ask()
    document.addEventListener('visibilitychange', ask)
    const subscriptions = [
      moved.subscribe(ask),
      filesTouched.subscribe(ask),
      onNews(session, (patches) => (!patches || patches.some(mayChangeFiles)) && askSoon()),
    ]
    return () => {
      ended = true
      clearTimeout(timer)
      document.removeEventListener('visibilitychange', ask)
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }, [session, scope, live, moved, setCheckpoints, setJumps])

  return changes
}
