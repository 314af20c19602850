import { type KeyboardEvent, type ReactNode, useState } from 'react'
import type { Changes } from '#core/changes/changes.ts'
import { hasUncommitted } from '#core/changes/committable.ts'
import { MAX_COMMIT_MESSAGE_CHARS } from '#core/contract/limits.ts'
import type { Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { hasMod } from '../../ui/keys.ts'
import { attempt } from '../../ui/toast.tsx'
import { CommitChoice, chosenOf, commitChosen, type Offer, readOffer, type Ticks } from './commit-choice.tsx'

/** A session's way to commit. */
export interface Commit {
  /** Missing while there is nothing to commit. */
  open: (() => void) | undefined
  isBusy: boolean
  dialog: ReactNode
}

function submitOnModEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key === 'Enter' && hasMod(event.nativeEvent)) event.currentTarget.form?.requestSubmit()
}

/** What the user typed and ticked outlives the dialog, so closing it to mend what a hook refused does not cost it. */
export function useCommit(session: string, changes: Changes | undefined): Commit {
  const [offer, setOffer] = useState<Offer>()
  const [typed, setTyped] = useState<string>()
  const [ticks, setTicks] = useState<Ticks>(new Map())
  const [isBusy, setBusy] = useState(false)

  function drawDialog(offered: Offer): ReactNode {
    const chosen = chosenOf(offered, ticks)
    const message = typed ?? offered.proposal

    async function commit(): Promise<Result<void>> {
      setBusy(true)
      const done = await commitChosen(session, offered, ticks, message)
      setBusy(false)
      if (!done.ok) return done
      setTyped(undefined)
      setTicks(new Map([...ticks].filter(([, isTicked]) => !isTicked)))
      return done
    }

    return (
      <RefusableDialog
        title={`Commit ${count(chosen.size, 'file')}`}
        action={isBusy ? 'Committing…' : 'Commit'}
        disabled={chosen.size === 0}
        onSubmit={commit}
        onClose={() => setOffer(undefined)}
      >
        <textarea
          dir="auto"
          className="input commit-message"
          aria-label="Commit summary"
          placeholder="What changed, and why"
          required
          maxLength={MAX_COMMIT_MESSAGE_CHARS}
          value={message}
          onChange={(event) => setTyped(event.target.value)}
          onKeyDown={submitOnModEnter}
        />
        <CommitChoice offer={offered} ticks={ticks} onTicks={setTicks} />
        <p className="muted small">
          Each file is committed whole, as it is now. Anything else that is staged stays staged.
        </p>
      </RefusableDialog>
    )
  }

  async function offerCommit(shown: Changes): Promise<void> {
    const read = await attempt(readOffer(session, shown))
    if (read.ok) setOffer(read.value)
  }

  const open = changes && hasUncommitted(changes) && !isBusy ? () => void offerCommit(changes) : undefined
  return { open, isBusy, dialog: offer && drawDialog(offer) }
}
