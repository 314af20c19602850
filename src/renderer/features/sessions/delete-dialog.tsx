import { useAtomValue } from 'jotai'
import type { Result } from '#core/result.ts'
import { TERMINAL } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { useWorkOf } from '../../state/workstreams.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { LossList, losesAnything, useLosses } from '../worktrees/discard-dialog.tsx'
import type { SessionDialogProps } from './session-dialogs.tsx'
import { titleOf } from './status.ts'

export function DeleteDialog({ session, onClose }: SessionDialogProps) {
  const { id, workspace } = session
  const placed = useWorkOf(session)
  const others = [...useAtomValue(sessionsAtom).values()].filter((other) => other.id !== id && !other.archived)
  const isLastInWorktree =
    placed?.work.worktree === workspace &&
    placed.batch.specsFolder === undefined &&
    !others.some((other) => other.workspace === workspace)
  const target = isLastInWorktree ? { batch: placed.batch.id, id: placed.work.id } : undefined
  const { losses, lookAgain } = useLosses(target)
  const atStake = losses?.ok && losesAnything(losses.value) ? losses.value : undefined

  async function remove(form: FormData): Promise<Result<unknown>> {
    if (target && atStake && form.has('discard')) {
      const discarded = await bridge.discardWork({ ...target, digest: atStake.digest })
      if (!discarded.ok) {
        lookAgain()
        return discarded
      }
    }
    return bridge.deleteSession({ session: id })
  }

  return (
    <RefusableDialog
      title="Delete this session?"
      action="Delete"
      danger
      disabled={target !== undefined && losses === undefined}
      onSubmit={remove}
      onClose={onClose}
    >
      <p className="muted">
        {session.agent === TERMINAL
          ? `“${titleOf(session)}” is closed, and all that runs in it is ended. Your files stay.`
          : `The transcript of “${titleOf(session)}” is removed for good. Your files, and the agent’s own history, stay.`}
      </p>
      {losses?.ok && !atStake && <p className="muted">Its worktree holds nothing that is not merged, and goes too.</p>}
      {atStake && (
        <>
          <p className="muted">Its worktree stays on the board, because it holds work that is not merged.</p>
          <LossList losses={atStake} />
          <label className="dialog-option">
            <input type="checkbox" name="discard" /> Discard the worktree too, and lose this work
          </label>
        </>
      )}
    </RefusableDialog>
  )
}
