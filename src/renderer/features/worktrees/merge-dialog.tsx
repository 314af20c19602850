import { useAtom, useAtomValue } from 'jotai'
import { atomWithStorage } from 'jotai/utils'
import { useEffect, useState } from 'react'
import type { Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import type { Landing } from '#core/workstreams/view.ts'
import { bridge } from '../../state/bridge.ts'
import type { WorkInBatch } from '../../state/workstreams.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { LineCounts } from '../../ui/line-counts.tsx'
import { SampleList } from './sample-list.tsx'
import { UnsavedEdits, unsavedInAtom } from './unsaved-edits.tsx'

/** By repository, since a team either squashes or does not. */
const squashesAtom = atomWithStorage<Record<string, boolean>>('squashes', {}, undefined, { getOnInit: true })

function proposeMessage(title: string, { commits, uncommitted }: Landing): string {
  const [only] = commits.first
  if (only !== undefined && commits.total === 1 && uncommitted.total === 0) return only
  return [title, commits.first.map((subject) => `- ${subject}`).join('\n')].filter(Boolean).join('\n\n')
}

function Preview({ landing, base }: { landing: Landing; base: string }) {
  const { commits, uncommitted, conflicts, diff } = landing
  return (
    <>
      <p className="muted">
        {base} gets changes to {count(diff.files, 'file')}, <LineCounts {...diff} />.
      </p>
      <SampleList heading={count(commits.total, 'commit')} sample={commits} />
      <SampleList heading={`${count(uncommitted.total, 'file')} to be committed first`} sample={uncommitted} mono />
      <SampleList heading={`An agent settles conflicts in ${count(conflicts.total, 'file')}`} sample={conflicts} mono />
    </>
  )
}

/** Says what will land, and offers to squash it. */
export function MergeDialog({ batch, work, onClose }: WorkInBatch & { onClose(): void }) {
  const { id } = work
  const [landing, setLanding] = useState<Result<Landing>>()
  const [squashes, setSquashes] = useAtom(squashesAtom)
  const unsaved = useAtomValue(unsavedInAtom)(work.worktree)
  const isSquash = squashes[batch.repository] === true
  useEffect(() => void bridge.previewMerge({ batch: batch.id, id }).then(setLanding), [batch.id, id])

  function merge(form: FormData): Promise<Result<void>> {
    const message = String(form.get('message') ?? '').trim() || work.title
    return bridge.mergeWork({ batch: batch.id, id, squash: isSquash ? message : undefined })
  }

  return (
    <RefusableDialog
      title={`Merge ${work.branch} into ${batch.base}?`}
      action={isSquash ? 'Squash and merge' : 'Merge'}
      disabled={!landing}
      onSubmit={merge}
      onClose={onClose}
    >
      {!landing && <p className="muted">Looking at what it holds…</p>}
      {landing?.ok === false && <p className="callout">What it holds could not be listed. {landing.error}</p>}
      {landing?.ok && <Preview landing={landing.value} base={batch.base} />}
      <UnsavedEdits files={unsaved} fate="not merged" />
      <label className="dialog-option">
        <input
          type="checkbox"
          checked={isSquash}
          onChange={({ target }) => setSquashes({ ...squashes, [batch.repository]: target.checked })}
        />
        Squash into one commit
      </label>
      {isSquash && landing && (
        <textarea
          className="input merge-message"
          name="message"
          aria-label="Commit message"
          defaultValue={landing.ok ? proposeMessage(work.title, landing.value) : work.title}
        />
      )}
    </RefusableDialog>
  )
}
