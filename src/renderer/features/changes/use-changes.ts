import { useSetAtom } from 'jotai'
import { useEffect, useState } from 'react'
import type { Changes, Scope } from '#core/changes/changes.ts'
import type { Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import type { ItemPatch } from '#core/transcript/item.ts'
import type { WorkstreamState } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import { createPoller, whenChanged } from '../../state/poller.ts'
import { onTranscriptUpdate } from '../../state/transcript-updates.ts'
import { noteRewindsAtom } from './rewinds.ts'

/** Signalbox itself has changed files, or committed them. */
export const filesTouched = createSignal()

const mayChangeFiles = (patch: ItemPatch) =>
  patch.op === 'put' && patch.item.kind === 'step' && patch.item.state !== 'running'

const takesCheckpoint = (patch: ItemPatch) => patch.op === 'put' && patch.item.kind === 'user'

const isFailure = (answer: Result<Changes>) => !answer.ok || answer.value.hasFailed === true

export interface ListedChanges extends Changes {
  /** The state that the session's workstream was in before git was asked. */
  workState?: WorkstreamState
}

interface Wanted {
  /** Without it, the host chooses. */
  scope: Scope | undefined
  /** Whether to follow the disk too. */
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
  const noteRewinds = useSetAtom(noteRewindsAtom)
  const [statusChanged] = useState(() => createSignal())
  useEffect(() => statusChanged.emit(), [statusChanged, status])

  useEffect(() => {
    function onAnswer(answer: Result<Changes>): void {
      const nothing = { scope: scope ?? 'session', files: [], total: 0, viewed: [], checkpoints: [] }
      const found: Changes = answer.ok ? answer.value : { ...nothing, remark: answer.error, hasFailed: true }
      setChanges((known) => keepingUnchanged(known, { ...found, workState }))
      noteRewinds(session, found)
    }

    const isDue = live ? whenChanged(session) : undefined
    const poller = createPoller({ ask: () => bridge.changes({ session, scope }), onAnswer, isDue, isFailure })
    const mayAlterList = (patch: ItemPatch) => mayChangeFiles(patch) || (live && takesCheckpoint(patch))
    void poller.askNow()
    const subscriptions = [
      statusChanged.subscribe(poller.askNow),
      filesTouched.subscribe(poller.askNow),
      onTranscriptUpdate(session, (patches) => (!patches || patches.some(mayAlterList)) && poller.askSoon()),
    ]
    return () => {
      poller.end()
      for (const unsubscribe of subscriptions) unsubscribe()
    }
  }, [session, scope, live, workState, statusChanged, noteRewinds])

  return changes
}
