import { getDefaultStore, useSetAtom } from 'jotai'
import { History } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Changes } from '#core/changes/changes.ts'
import { isForgotten } from '#core/changes/forgotten.ts'
import type { Anchor } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import { asEarlierPrompt, type EarlierPrompt } from '#core/session/earlier-prompt.ts'
import { oneLine } from '#core/text.ts'
import type { ItemId, MessageItem } from '#core/transcript/item.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import { attempt, showError } from '../../ui/toast.tsx'
import { askToRestoreAtom } from './restore-dialog.tsx'
import { useRewinds } from './rewinds.ts'

/** Enough of a prompt to tell it from the others. */
const QUOTED_CHARS = 60

/** Labels a message that the agent no longer remembers. */
export function RewoundMark({ item }: { item: ItemId }) {
  const forgotten = isForgotten(useRewinds().jumps, item)
  return forgotten && <p className="rewound-mark small">Rewound: the agent no longer remembers this turn</p>
}

/** Sets apart a row of a turn that the agent no longer remembers. */
export function Rewindable({ item, children }: { item: ItemId; children: ReactNode }) {
  return <div className={isForgotten(useRewinds().jumps, item) ? 'rewound' : undefined}>{children}</div>
}

async function askToRewind(session: string, item: MessageItem, checkpoint: string): Promise<void> {
  async function prompt(): Promise<Result<EarlierPrompt>> {
    const whole = await bridge.wholeItem({ session, item: item.id })
    return whole.ok ? ok(asEarlierPrompt(whole.value.kind === 'user' ? whole.value : item)) : whole
  }

  const restoration = { kind: 'rewind', checkpoint, item: item.id, prompt: oneLine(item.text, QUOTED_CHARS) } as const
  await getDefaultStore().set(askToRestoreAtom, { session, restoration, prompt })
}

/** Asks to go back to before the latest message that the agent remembers, and that has a checkpoint. */
export async function rewindLastTurn(session: string, changes: Changes, anchor: Anchor<ItemId> = 'end'): Promise<void> {
  const { checkpoints, jumps = [] } = changes
  const page = await attempt(bridge.itemPage({ session, parent: null, anchor }))
  if (!page.ok) return
  const { rows, hasOlder } = page.value
  for (const item of rows.toReversed()) {
    if (item.kind !== 'user' || !item.checkpoint || isForgotten(jumps, item.id)) continue
    if (checkpoints.includes(item.checkpoint)) return askToRewind(session, item, item.checkpoint)
  }
  if (hasOlder && rows[0]) return rewindLastTurn(session, changes, { before: rows[0].id })
  showError('No turn is left to rewind.')
}

/** Drawn only on a message that the files or the conversation can go back to. */
export function RewindButton({ session, item }: { session: string; item: MessageItem }) {
  const { checkpoints } = useRewinds()
  const { checkpoint } = item
  if (!checkpoint || !checkpoints.has(checkpoint)) return null
  return (
    <Button
      look="icon"
      className="rewind"
      aria-label="Rewind to before this message"
      title="Rewind to before this message"
      onClick={() => askToRewind(session, item, checkpoint)}
    >
      <History />
    </Button>
  )
}

export function UndoButton({ session, item, checkpoint }: { session: string; item: ItemId; checkpoint: string }) {
  const ask = useSetAtom(askToRestoreAtom)
  return (
    <Button
      look="quiet"
      className="undo"
      onClick={() => ask({ session, restoration: { kind: 'undo', checkpoint, item } })}
    >
      Undo…
    </Button>
  )
}
