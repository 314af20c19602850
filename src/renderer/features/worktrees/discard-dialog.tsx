import { useAtomValue } from 'jotai'
import { useEffect, useState } from 'react'
import type { Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import type { Losses } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import type { WorkInBatch } from '../../state/workstreams.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { showSuccess } from '../../ui/toast.tsx'
import { SampleList } from './sample-list.tsx'
import { UnsavedEdits, unsavedInAtom } from './unsaved-edits.tsx'

export const losesAnything = ({ commits, files, others }: Losses) => commits.total + files.total + others.length > 0

/** What discarding a worktree would destroy. It is missing until the host has looked. */
export function useLosses(target?: { batch: string; id: string }): { losses?: Result<Losses>; lookAgain(): void } {
  const [losses, setLosses] = useState<Result<Losses>>()
  const [looks, setLooks] = useState(0)
  const { batch, id } = target ?? {}
  useEffect(() => {
    if (batch !== undefined && id !== undefined) void bridge.previewDiscard({ batch, id }).then(setLosses)
  }, [batch, id, looks])
  return { losses, lookAgain: () => setLooks(looks + 1) }
}

export function LossList({ losses: { commits, files, others } }: { losses: Losses }) {
  return (
    <>
      <SampleList heading={`${count(commits.total, 'commit')} that no other branch has`} sample={commits} />
      <SampleList heading={`Uncommitted changes in ${count(files.total, 'file')}`} sample={files} mono />
      {others.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
    </>
  )
}

export function DiscardDialog({ batch, work, onClose }: WorkInBatch & { onClose(): void }) {
  const target = { batch: batch.id, id: work.id }
  const { losses, lookAgain } = useLosses(target)
  const unsaved = useAtomValue(unsavedInAtom)(work.worktree)

  async function discard(digest: string): Promise<Result<unknown>> {
    const discarded = await bridge.discardWork({ ...target, digest })
    const ignored = discarded.ok ? discarded.value.removed[0]?.ignoredFiles : undefined
    if (ignored) showSuccess(`The worktree was removed. Its ignored files are in ${ignored}.`)
    if (!discarded.ok) lookAgain()
    return discarded
  }

  return (
    <RefusableDialog
      title={`Discard ${work.branch}?`}
      action="Discard"
      danger
      disabled={!losses?.ok}
      onSubmit={() => discard(losses?.ok ? losses.value.digest : '')}
      onClose={onClose}
    >
      {!losses && <p className="muted">Looking at what it holds…</p>}
      {losses?.ok === false && <p className="callout bad">{losses.error}</p>}
      {losses?.ok && (
        <>
          <p className="muted">
            {losses.value.keepsBranch
              ? 'The worktree is removed, and its branch stays.'
              : 'The worktree and its branch are removed.'}{' '}
            Its sessions are stopped and archived.{' '}
            {losesAnything(losses.value) || unsaved.length > 0 ? 'This is lost for good:' : 'No work is lost.'}
          </p>
          <LossList losses={losses.value} />
          <UnsavedEdits files={unsaved} fate="lost" />
        </>
      )}
    </RefusableDialog>
  )
}
