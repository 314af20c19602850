import { useAtomValue } from 'jotai'
import type { Result } from '#core/result.ts'
import { TERMINAL } from '#core/session/session.ts'
import type { CleanupReport } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { useWorkOf } from '../../state/workstreams.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { showError, showSuccess } from '../../ui/toast.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { unsavedFilesAtom } from '../files/unsaved.ts'
import { LossList, losesAnything, useLosses } from '../worktrees/discard-dialog.tsx'
import { UnsavedEdits, unsavedInAtom } from '../worktrees/unsaved-edits.tsx'
import { EndedCommands, type SessionDialogProps } from './session-dialogs.tsx'
import { titleOf } from './status.ts'

export function DeleteDialog({ session, onClose }: SessionDialogProps) {
  const { id, workspace } = session
  const placed = useWorkOf(session)
  const others = [...useAtomValue(sessionsAtom).values()].filter((other) => other.id !== id && !other.archived)
  const isLastInSidebar =
    placed?.work.worktree === workspace &&
    placed.batch.specsFolder === undefined &&
    !others.some((other) => other.workspace === workspace)
  // A worktree stays for as long as the session that it belongs to, even an archived one.
  const owner = useAtomValue(sessionsAtom).get(placed?.work.session ?? id)
  const keeper = isLastInSidebar && owner?.id !== id ? owner : undefined
  const target = isLastInSidebar && !keeper ? { batch: placed.batch.id, id: placed.work.id } : undefined
  const { losses, lookAgain } = useLosses(target)
  const atStake = losses?.ok && losesAnything(losses.value) ? losses.value : undefined
  const commands = useLoaded(() => bridge.commandsAtStake({ session: id }), id)
  const ownEdits = useAtomValue(unsavedFilesAtom)([id])
  const worktreeEdits = useAtomValue(unsavedInAtom)(workspace)

  /** That a worktree with unmerged work stays was said before, and is no news. */
  function tellOutcome({ removed, kept }: CleanupReport): void {
    const ignored = removed[0]?.ignoredFiles
    if (ignored) showSuccess(`The worktree was removed. Its ignored files are in ${ignored}.`)
    if (kept[0] && !atStake) showError(`The session is deleted, but its worktree stays on the board. ${kept[0].reason}`)
  }

  async function remove(form: FormData): Promise<Result<unknown>> {
    if (target && atStake && form.has('discard')) {
      const discarded = await bridge.discardWork({ ...target, digest: atStake.digest })
      if (!discarded.ok) {
        lookAgain()
        return discarded
      }
      tellOutcome(discarded.value)
    }
    const deleted = await bridge.deleteSession({ session: id })
    if (deleted.ok && deleted.value) tellOutcome(deleted.value)
    return deleted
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
      <EndedCommands names={commands?.ok ? commands.value : []} />
      <UnsavedEdits files={target ? worktreeEdits : ownEdits} fate="lost" />
      {keeper && <p className="muted">Its worktree stays, with the archived session “{titleOf(keeper)}”.</p>}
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
