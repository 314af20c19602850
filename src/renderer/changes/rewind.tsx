import { useAtomValue, useSetAtom } from 'jotai'
import { History } from 'lucide-react'
import { ok } from '#core/result.ts'
import { oneLine } from '#core/text.ts'
import type { MessageItem } from '#core/transcript/item.ts'
import { bridge } from '../bridge.ts'
import { Button } from '../ui/button.tsx'
import { askToRestoreAtom } from './restore-dialog.tsx'
import { checkpointsAtom } from './use-changes.ts'

/** Enough of a prompt to tell it from the others. */
const QUOTED_CHARS = 60

/** Drawn only on a message that the files or the conversation can go back to. */
export function RewindButton({ session, item }: { session: string; item: MessageItem }) {
  const checkpoints = useAtomValue(checkpointsAtom)
  const ask = useSetAtom(askToRestoreAtom)
  const { checkpoint } = item
  if (!checkpoint || !checkpoints.has(checkpoint)) return null

  async function prompt() {
    if (item.fullSize === undefined) return ok(item.text)
    const whole = await bridge.wholeItem({ session, item: item.id })
    return whole.ok ? ok(whole.value.kind === 'user' ? whole.value.text : item.text) : whole
  }

  const restoration = { kind: 'rewind', checkpoint, prompt: oneLine(item.text, QUOTED_CHARS) } as const
  return (
    <Button
      look="icon"
      className="rewind"
      aria-label="Rewind to before this message"
      title="Rewind to before this message"
      onClick={() => ask({ session, restoration, prompt })}
    >
      <History />
    </Button>
  )
}

export function UndoButton({ session, checkpoint }: { session: string; checkpoint: string }) {
  const ask = useSetAtom(askToRestoreAtom)
  return (
    <Button look="quiet" className="undo" onClick={() => ask({ session, restoration: { kind: 'undo', checkpoint } })}>
      Undo…
    </Button>
  )
}
