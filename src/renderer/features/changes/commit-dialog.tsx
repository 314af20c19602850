import { type KeyboardEvent, type ReactNode, useState } from 'react'
import type { ChangedFile, Changes } from '#core/changes/changes.ts'
import { MAX_COMMIT_MESSAGE_CHARS } from '#core/contract/limits.ts'
import type { Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { hasMod } from '../../ui/keys.ts'
import { LineCounts } from '../../ui/line-counts.tsx'
import { reportReviewed } from './reviewed.ts'
import { filesTouched } from './use-changes.ts'

/** Rows of each group that are drawn. More would hold up the dialog, and nobody ticks them one by one. */
const MAX_ROWS = 500

type OfferedFile = Pick<ChangedFile, 'path' | 'renamedFrom' | 'lines'>

/** The files are fixed when the dialog opens: what is committed is what was read. */
interface Offer {
  /** Those of the review, which start ticked. */
  own: OfferedFile[]
  /** The rest of the folder's uncommitted files, which do not. */
  others: OfferedFile[]
  committed: OfferedFile[]
  proposal: string
}

/** A session's way to commit. */
export interface Commit {
  /** Missing while there is nothing to commit. */
  open: (() => void) | undefined
  isBusy: boolean
  dialog: ReactNode
}

const namesOf = (files: OfferedFile[]) =>
  files.flatMap(({ path, renamedFrom }) => (renamedFrom === undefined ? [path] : [renamedFrom, path]))

function FileName({ path, renamedFrom, lines }: OfferedFile) {
  return (
    <>
      <span className="mono ellipsis grow">{renamedFrom === undefined ? path : `${renamedFrom} → ${path}`}</span>
      {lines && <LineCounts {...lines} />}
    </>
  )
}

function Group({
  name,
  files,
  children,
}: {
  name: string
  files: OfferedFile[]
  children(file: OfferedFile): ReactNode
}) {
  if (files.length === 0) return null
  return (
    <fieldset>
      <legend className="muted">{name}</legend>
      {files.slice(0, MAX_ROWS).map(children)}
      {files.length > MAX_ROWS && <p className="muted">and {count(files.length - MAX_ROWS, 'more file')}</p>}
    </fieldset>
  )
}

function submitOnModEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key === 'Enter' && hasMod(event.nativeEvent)) event.currentTarget.form?.requestSubmit()
}

/** What the user typed and ticked outlives the dialog, so closing it to mend what a hook refused does not cost it. */
export function useCommit(session: string, changes: Changes | undefined): Commit {
  const [offer, setOffer] = useState<Offer>()
  const [typed, setTyped] = useState<string>()
  const [ticks, setTicks] = useState<ReadonlyMap<string, boolean>>(new Map())
  const [isBusy, setBusy] = useState(false)

  async function open({ files, otherUncommitted = [] }: Changes): Promise<void> {
    const { own = [], committed = [] } = Object.groupBy(files, (file) => (file.uncommitted ? 'own' : 'committed'))
    const proposal = await bridge.proposeCommit({ session, paths: own.map(({ path }) => path) })
    const others = otherUncommitted.map((path) => ({ path }))
    setOffer({ own, others, committed, proposal: proposal.ok ? proposal.value : '' })
  }

  function drawDialog({ own, others, committed, proposal }: Offer): ReactNode {
    const chosen = new Set([
      ...own.filter(({ path }) => ticks.get(path) !== false),
      ...others.filter(({ path }) => ticks.get(path) === true),
    ])
    const message = typed ?? proposal

    async function commit(): Promise<Result<void>> {
      setBusy(true)
      const unticked = namesOf(own.filter((file) => !chosen.has(file)))
      const done = await bridge.commitFiles({ session, paths: namesOf([...chosen]), message, unticked })
      setBusy(false)
      filesTouched.emit()
      if (!done.ok) return done
      setTyped(undefined)
      setTicks(new Map([...ticks].filter(([, isTicked]) => !isTicked)))
      reportReviewed(session)
      return done
    }

    const withBox = (file: OfferedFile) => (
      <label key={file.path} className="commit-file" title={file.path}>
        <input
          type="checkbox"
          aria-label={file.path}
          checked={chosen.has(file)}
          onChange={({ target }) => setTicks(new Map(ticks).set(file.path, target.checked))}
        />
        <FileName {...file} />
      </label>
    )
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
        <div className="commit-files path-list stack small">
          <Group name="Not committed yet" files={own}>
            {withBox}
          </Group>
          <Group name="Not committed, and not in this review" files={others}>
            {withBox}
          </Group>
          <Group name="Already committed" files={committed}>
            {(file) => (
              <p key={file.path} className="commit-file muted" title={file.path}>
                <FileName {...file} />
              </p>
            )}
          </Group>
        </div>
        <p className="muted small">
          Each file is committed whole, as it is now. Anything else that is staged stays staged.
        </p>
      </RefusableDialog>
    )
  }

  const hasUncommitted = changes?.otherUncommitted !== undefined || changes?.files.some((file) => file.uncommitted)
  const canCommit = changes && hasUncommitted && !changes.readOnlyIn && !isBusy
  return { open: canCommit ? () => void open(changes) : undefined, isBusy, dialog: offer && drawDialog(offer) }
}
