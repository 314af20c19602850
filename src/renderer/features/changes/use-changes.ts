import { atom, useSetAtom } from 'jotai'
import { useEffect, useLayoutEffect, useState } from 'react'
import type { Changes, Scope } from '#core/changes/changes.ts'
import type { Jump } from '#core/changes/forgotten.ts'
import type { Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import type { ItemPatch } from '#core/transcript/item.ts'
import type { WorkstreamState } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import { onTranscriptUpdate } from '../../state/transcript-updates.ts'
import { createPoller } from './poller.ts'

/** The prompts of the session on screen that can be rewound to. */
export const checkpointsAtom = atom<ReadonlySet<string>>(new Set<string>())

/** The rewinds of that session's conversation. */
export const jumpsAtom = atom<readonly Jump[]>([])

/** Signalbox itself has changed files, or committed them. */
export const filesTouched = createSignal()

const mayChangeFiles = (patch: ItemPatch) =>
  patch.op === 'put' && patch.item.kind === 'step' && patch.item.state !== 'running'

export interface ListedChanges extends Changes {
  /** The state that the session's workstream was in before git was asked. */
  workState?: WorkstreamState
}

interface Wanted {
  /** Without it, the host chooses. */
  scope: Scope | undefined
  /** Whether to ask on a timer too. */
  live: boolean
  workState: WorkstreamState | undefined
}

/** An answer that says the same keeps the same objects, so that a poll draws nothing again. */
function keepingUnchanged(known: ListedChanges | undefined, next: ListedChanges): ListedChanges {
  if (!known) return next
  const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b)
  return isSame(known.files, next.files) ? { ...next, files: known.files } : next
}

/** Asks when the agent has done something. */
export function useChanges(
  { id: session, status }: SessionView,
  { scope, live, workState }: Wanted,
): ListedChanges | undefined {
  const [changes, setChanges] = useState<ListedChanges>()
  const setCheckpoints = useSetAtom(checkpointsAtom)
  const setJumps = useSetAtom(jumpsAtom)
  useLayoutEffect(() => () => setJumps([]), [session, setJumps])
  const [statusChanged] = useState(() => createSignal())
  useEffect(() => statusChanged.emit(), [statusChanged, status])

  useEffect(() => {
    function onAnswer(answer: Result<Changes>): void {
      const nothing = { scope: scope ?? 'session', files: [], total: 0, viewed: [], checkpoints: [] }
      const found: Changes = answer.ok ? answer.value : { ...nothing, remark: answer.error, hasFailed: true }
      const { checkpoints, jumps } = found
      setChanges((known) => keepingUnchanged(known, { ...found, workState }))
      // Rows of the transcript follow these two, and are not drawn again for an answer that says the same.
      setCheckpoints((known) => {
        const same = known.size === checkpoints.length && checkpoints.every((id) => known.has(id))
        return same ? known : new Set(checkpoints)
      })
      if (jumps) setJumps((known) => (known.length === jumps.length ? known : jumps))
    }

    const poller = createPoller({ ask: () => bridge.changes({ session, scope }), onAnswer, live })
    void poller.askNow()
    const subscriptions = [
      statusChanged.subscribe(poller.askNow),
      filesTouched.subscribe(poller.askNow),
      onTranscriptUpdate(session, (patches) => (!patches || patches.some(mayChangeFiles)) && poller.askSoon()),
    ]
    return () => {
      poller.end()
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }, [session, scope, live, workState, statusChanged, setCheckpoints, setJumps])

  return changes
}
