import { openPage } from './open-page.tsx'
import './pull-requests.css'
import { atom, useAtom } from 'jotai'
import { useState } from 'react'
import { MAX_COMMIT_MESSAGE_CHARS } from '#core/contract/limits.ts'
import type { Proposal } from '#core/forge/pull-request.ts'
import { folderOnHost } from '#core/hosts.ts'
import { ok, type Result } from '#core/result.ts'
import { count } from '#core/text.ts'
import { showOverlay } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useSession } from '../../state/sessions.ts'
import type { WorkInBatch } from '../../state/workstreams.ts'
import { RefusableDialog } from '../../ui/dialog.tsx'
import { showSuccess } from '../../ui/toast.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { CommitChoice, chosenOf, commitChosen, type Offer, readOffer, type Ticks } from '../changes/commit-choice.tsx'
import { SampleList } from '../worktrees/sample-list.tsx'
import { RejectedDialog } from './rejected-dialog.tsx'
import { RequestFields, type RequestText } from './request-fields.tsx'

/** By session. What the user wrote outlives the dialog, since an Update may have to come first. */
const editsAtom = atom<Record<string, Partial<RequestText> | undefined>>({})

interface Plan {
  proposal: Proposal
  /** The files that are not committed yet. */
  offer: Offer
}

interface Props {
  session: string
  placed: WorkInBatch | undefined
  onClose(): void
}

async function readPlan(session: string): Promise<Result<Plan>> {
  const [proposal, changes] = await Promise.all([bridge.proposePullRequest({ session }), bridge.changes({ session })])
  if (!proposal.ok) return proposal
  if (!changes.ok) return changes
  const offer = await readOffer(session, changes.value)
  return offer.ok ? ok({ proposal: proposal.value, offer: { ...offer.value, committed: [] } }) : offer
}

function describeRoute({ branch, remote, remoteBranch, base, targets, existing }: Proposal): string {
  const pushed = `${branch} goes to ${remote}${remoteBranch === branch ? '' : ` as ${remoteBranch}`}`
  if (existing) return `${pushed}, which updates #${existing.number}.`
  if (targets.length > 0) return `${pushed}, to be merged into ${base}.`
  return `${pushed}. If its forge has a page for a new request, that opens in your browser.`
}

/** One action that commits what is left, pushes, and opens the pull request if there is none yet. */
export function PublishDialog({ session, placed, onClose }: Props) {
  const [commitsMade, setCommitsMade] = useState(0)
  const loaded = useLoaded(() => readPlan(session), `${session} ${commitsMade}`)
  const [edits, setEdits] = useAtom(editsAtom)
  const [ticks, setTicks] = useState<Ticks>(() => new Map(placed?.work.unticked?.map((path) => [path, false])))
  const [typedMessage, setTypedMessage] = useState<string>()
  const view = useSession(session)
  const isInSubfolder = view !== undefined && folderOnHost(view) !== view.workspace

  if (!loaded?.ok) {
    return (
      <RefusableDialog title="Push this branch" action="Push" disabled onSubmit={async () => ok()} onClose={onClose}>
        {loaded ? <p className="callout bad">{loaded.error}</p> : <p className="muted">Looking at the branch…</p>}
      </RefusableDialog>
    )
  }

  const { proposal, offer } = loaded.value
  const { title, body, targets, existing, commits, trouble } = proposal
  const text: RequestText = { title, body, draft: false, target: targets[0], ...edits[session] }
  const opensRequest = !existing && targets.length > 0
  const files = chosenOf(offer, ticks).size
  const message = typedMessage ?? offer.proposal

  async function finish(page: string | undefined): Promise<Result<unknown>> {
    if (!opensRequest) {
      showSuccess(`${proposal.branch} was pushed.`)
      return page !== undefined && !existing ? openPage(session, page) : ok()
    }
    const opened = await bridge.openPullRequest({ session, ...text })
    if (opened.ok) setEdits((all) => ({ ...all, [session]: undefined }))
    return opened
  }

  async function push(lease?: string): Promise<Result<unknown>> {
    const pushed = await bridge.pushBranch({ session, lease })
    if (!pushed.ok) return pushed
    if (pushed.value.outcome === 'pushed') return finish(pushed.value.page)
    const dialog = { session, placed, rejection: pushed.value, onForce: push }
    showOverlay((close) => <RejectedDialog key={dialog.rejection.lease} {...dialog} onClose={close} />)
    return ok()
  }

  async function publish(): Promise<Result<unknown>> {
    // Even with every file unticked, since that is then remembered.
    if (files + offer.own.length === 0) return push()
    const committed = await commitChosen(session, offer, ticks, message)
    if (!committed.ok) return committed
    const pushed = await push()
    if (!pushed.ok) setCommitsMade(commitsMade + 1)
    return pushed
  }

  const verb = opensRequest ? 'Create pull request' : 'Push'
  return (
    <RefusableDialog
      title={opensRequest ? 'Create a pull request' : 'Push this branch'}
      action={files > 0 ? `Commit and ${verb.toLowerCase()}` : verb}
      disabled={files + commits.total === 0}
      onSubmit={publish}
      onClose={onClose}
    >
      {opensRequest && (
        <RequestFields
          text={text}
          targets={targets}
          onChange={(changed) => setEdits({ ...edits, [session]: { ...edits[session], ...changed } })}
        />
      )}
      {trouble !== undefined && <p className="callout">{trouble}</p>}
      <p className="muted small">{describeRoute(proposal)}</p>
      {!existing && <SampleList heading={count(commits.total, 'commit')} sample={commits} />}
      {offer.own.length + offer.others.length > 0 && <CommitChoice offer={offer} ticks={ticks} onTicks={setTicks} />}
      {isInSubfolder && <p className="muted small">Uncommitted files outside this session’s folder are left out.</p>}
      {files > 0 && (
        <label className="stack">
          <span className="muted small">Commit summary</span>
          <textarea
            dir="auto"
            className="input publish-message"
            placeholder="The message of the commit"
            required
            maxLength={MAX_COMMIT_MESSAGE_CHARS}
            value={message}
            onChange={({ target }) => setTypedMessage(target.value)}
          />
        </label>
      )}
    </RefusableDialog>
  )
}
