import { namesOf } from '#core/changes/committable.ts'
import './changes.css'
import type { ReactNode } from 'react'
import type { ChangedFile, Changes } from '#core/changes/changes.ts'
import { committable } from '#core/changes/committable.ts'
import { ok, type Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { LineCounts } from '../../ui/line-counts.tsx'
import { reportReviewed } from './reviewed.ts'
import { filesTouched } from './use-changes.ts'

/** Rows of each group that are drawn. More would hold up the dialog, and nobody ticks them one by one. */
const MAX_ROWS = 500

type OfferedFile = Pick<ChangedFile, 'path' | 'renamedFrom' | 'lines'>

/** The files are fixed when the dialog opens: what is committed is what was read. */
export interface Offer {
  /** Those of the review, which start ticked. */
  own: OfferedFile[]
  /** The rest of the folder's uncommitted files, which do not. */
  others: OfferedFile[]
  committed: OfferedFile[]
  proposal: string
}

/** The boxes that the user has changed, by path. */
export type Ticks = ReadonlyMap<string, boolean>

export async function readOffer(session: string, shown: Changes): Promise<Result<Offer>> {
  const changes = await committable(shown, () => bridge.changes({ session, scope: 'uncommitted' }))
  if (!changes.ok) return changes
  const { files, otherUncommitted = [] } = changes.value
  const { own = [], committed = [] } = Object.groupBy(files, (file) => (file.uncommitted ? 'own' : 'committed'))
  const proposal = await bridge.proposeCommit({ session, paths: own.map(({ path }) => path) })
  const others = otherUncommitted.map((path) => ({ path }))
  return ok({ own, others, committed, proposal: proposal.ok ? proposal.value : '' })
}

export function chosenOf({ own, others }: Offer, ticks: Ticks): Set<OfferedFile> {
  return new Set([
    ...own.filter(({ path }) => ticks.get(path) !== false),
    ...others.filter(({ path }) => ticks.get(path) === true),
  ])
}

export async function commitChosen(
  session: string,
  offer: Offer,
  ticks: Ticks,
  message: string,
): Promise<Result<void>> {
  const chosen = chosenOf(offer, ticks)
  const unticked = namesOf(offer.own.filter((file) => !chosen.has(file)))
  const done = await bridge.commitFiles({ session, paths: namesOf([...chosen]), message, unticked })
  filesTouched.emit()
  if (done.ok) reportReviewed(session)
  return done
}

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

/** What a commit would take, with a box for each file. */
export function CommitChoice({ offer, ticks, onTicks }: { offer: Offer; ticks: Ticks; onTicks(ticks: Ticks): void }) {
  const chosen = chosenOf(offer, ticks)
  const withBox = (file: OfferedFile) => (
    <label key={file.path} className="commit-file" title={file.path}>
      <input
        type="checkbox"
        aria-label={file.path}
        checked={chosen.has(file)}
        onChange={({ target }) => onTicks(new Map(ticks).set(file.path, target.checked))}
      />
      <FileName {...file} />
    </label>
  )
  return (
    <div className="commit-files path-list stack small">
      <Group name="Not committed yet" files={offer.own}>
        {withBox}
      </Group>
      <Group name="Not committed, and not in this review" files={offer.others}>
        {withBox}
      </Group>
      <Group name="Already committed" files={offer.committed}>
        {(file) => (
          <p key={file.path} className="commit-file muted" title={file.path}>
            <FileName {...file} />
          </p>
        )}
      </Group>
    </div>
  )
}
