import { useAtomValue, useSetAtom } from 'jotai'
import type { MouseEvent } from 'react'
import { summariseItem } from '#core/inbox/items.ts'
import { nameOnHost } from '#core/session/place.ts'
import type { Approval } from '#core/session/session.ts'
import { count } from '#core/text.ts'
import { screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { isUnreachable, useHostOf } from '../../state/hosts.ts'
import { sessionsAtom, showNewSession, useAgent } from '../../state/sessions.ts'
import { openSidePanel } from '../../state/side-panel.ts'
import { overlapsAtom, showBatchAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { LineCounts } from '../../ui/line-counts.tsx'
import { reveal } from '../../ui/reveal.tsx'
import { attempt } from '../../ui/toast.tsx'
import { requestActions } from '../pull-requests/actions.tsx'
import { Facts } from '../pull-requests/facts.tsx'
import { NEWS_ACTIONS } from '../pull-requests/news-card.tsx'
import { takeUp } from '../pull-requests/to-composer.ts'
import { describeStatus, titleOf } from '../sessions/status.ts'
import { finishActions } from '../worktrees/finish-actions.tsx'
import type { Task } from './tasks.ts'

/** A longer command does not fit on a card, and nothing is allowed unread. */
const CARD_COMMAND_CHARS = 160

/** The command of a request that a card can show whole. */
function commandOf({ subject, warning }: Approval, folder: string): string | undefined {
  if (subject.kind !== 'command' || warning !== undefined) return undefined
  const isPlain = subject.cwd === undefined || subject.cwd === folder
  return isPlain && subject.command.length <= CARD_COMMAND_CHARS ? subject.command : undefined
}

/** The title of a session whose changes conflict with this one's. */
function useRival(session: string | undefined): string | undefined {
  const sessions = useAtomValue(sessionsAtom)
  const clash = useAtomValue(overlapsAtom).find(
    (overlap) => overlap.verdict === 'conflict' && overlap.sessions.some((id) => id === session),
  )
  const rival = sessions.get(clash?.sessions.find((id) => id !== session) ?? '')
  return rival && titleOf(rival)
}

function Summary({ task: { session, item, placed, column } }: { task: Task }) {
  const rival = useRival(session?.id)
  const command = item?.kind === 'approval' && commandOf(item.approval, item.session.folder)
  if (command) return <code className="task-command">{reveal(command)}</code>
  if (item) return <p className="ellipsis small">{summariseItem(item)}</p>
  const request = placed?.work.pullRequest ?? session?.pullRequest
  if (request && column === 'pull-request') {
    return (
      <p className="row small">
        #{request.number} <Facts request={request} />
      </p>
    )
  }
  if (rival !== undefined && column !== 'merged')
    return <p className="task-clash ellipsis small">Would conflict with {rival}</p>
  const files = placed ? placed.work.diff?.files : session?.change?.files
  let words = placed?.work.problem ?? placed?.work.step ?? (session && describeStatus(session).words)
  if (column === 'to-review' && files) words = `${count(files, 'file')} changed`
  else if (placed?.work.state === 'open') words = column === 'working' ? 'Working' : 'No changes'
  return (
    <p className="task-step ellipsis small" title={words}>
      {words ?? (session ? 'At rest' : 'No session')}
    </p>
  )
}

function NextStep({ task: { session, item, placed, column, project }, open }: { task: Task; open(): void }) {
  const setScreen = useSetAtom(screenAtom)
  const { merge, cleanUp, discard } = placed ? finishActions(placed) : {}
  // A card that leaves its column makes room for another, which the second click of a double click must not answer.
  const once = (act: () => unknown) => (event: MouseEvent) => event.detail <= 1 && act()

  if (item?.kind === 'approval' && commandOf(item.approval, item.session.folder) !== undefined) {
    const request = { session: item.session.id, approval: item.approval.id }
    const answer = (verdict: 'allow' | 'deny') =>
      once(() => attempt(bridge.answer({ ...request, id: crypto.randomUUID(), reply: { verdict } })))
    return (
      <>
        <Button onClick={answer('deny')}>Deny</Button>
        <Button look="primary" onClick={answer('allow')}>
          Allow
        </Button>
      </>
    )
  }
  if (item?.kind === 'pull-request') {
    return <Button onClick={() => takeUp(item.session, item.news.kind)}>{NEWS_ACTIONS[item.news.kind]}</Button>
  }
  const onForge = session ? requestActions(session, placed) : {}
  if (column === 'pull-request') {
    if (placed && onForge.push) return <Button onClick={onForge.push}>Push…</Button>
    return onForge.merge && <Button onClick={onForge.merge}>Merge…</Button>
  }
  if (column === 'needs-you') return <Button onClick={open}>{item?.kind === 'approval' ? 'Answer' : 'Open'}</Button>
  if (cleanUp) return <Button onClick={once(cleanUp)}>Clean up</Button>
  if (column === 'to-review' && session) {
    const isReviewed = session.change?.digest === session.reviewed
    if (isReviewed && placed && onForge.create) return <Button onClick={onForge.create}>Create pull request</Button>
    if (isReviewed && merge) return <Button onClick={merge}>Merge…</Button>
    return <Button onClick={() => openSidePanel({ session: session.id, tab: 'changes' })}>Review</Button>
  }
  if (!placed && !session) {
    return <Button onClick={() => setScreen({ name: 'start', project: project.folder })}>New session</Button>
  }
  return (
    <>
      {discard && <Button onClick={discard}>Discard…</Button>}
      {merge && <Button onClick={merge}>Merge…</Button>}
    </>
  )
}

export function TaskCard({ task }: { task: Task }) {
  const { title, project, session, placed } = task
  const setScreen = useSetAtom(screenAtom)
  const showBatch = useSetAtom(showBatchAtom)
  const agent = useAgent(placed?.work.agent ?? session?.agent ?? '')
  const host = useHostOf(project.folder)
  const isCutOff = isUnreachable(host)
  const size = placed ? placed.work.diff : session?.change
  const facts = [nameOnHost(project), placed?.work.branch ?? session?.branch, agent.name]
  const place = placed || session ? facts.filter(Boolean).join(' · ') : 'Its own folder'

  function open(): void {
    const folder = placed?.work.worktree
    if (session) setScreen({ name: 'session', id: session.id })
    else if (placed?.batch.specsFolder !== undefined) showBatch(placed.batch.id)
    else if (placed && folder) void showNewSession(bridge.createSession({ agent: placed.work.agent, folder }))
    else setScreen({ name: 'project', folder: project.folder })
  }

  return (
    <article className="task-card" aria-label={title}>
      <h3>
        <button type="button" className="ellipsis" title={title} onClick={open}>
          {title}
        </button>
      </h3>
      <p className="ellipsis muted small" title={place}>
        {place}
      </p>
      {isCutOff ? <p className="task-step ellipsis small">{host?.name} is unreachable</p> : <Summary task={task} />}
      <div className="task-foot row">
        <span className="grow small">{size !== undefined && size.files > 0 && <LineCounts {...size} />}</span>
        {!isCutOff && <NextStep task={task} open={open} />}
      </div>
    </article>
  )
}
