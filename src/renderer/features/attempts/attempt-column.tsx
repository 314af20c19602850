import { useAtomValue, useSetAtom } from 'jotai'
import { useRef } from 'react'
import { type Check, failuresPrompt } from '#core/session/attempt.ts'
import { type AttemptSession, isInTurn } from '#core/session/attempt-group.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { showSessionAtom, type WorkInBatch, workOfSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'
import { attempt } from '../../ui/toast.tsx'
import { ApprovalDock } from '../approvals/approval-dock.tsx'
import { useReviewOf } from '../changes/changes-tab.tsx'
import { ReviewContext } from '../changes/review-context.ts'
import { SendButton } from '../changes/review-footer.tsx'
import { ReviewList } from '../changes/review-list.tsx'
import { type ListedChanges, useChanges } from '../changes/use-changes.ts'
import { useViewed } from '../changes/use-viewed.ts'
import { FailureBar } from '../sessions/failure-bar.tsx'
import { AttemptAnswer, AttemptFigures } from './attempt-summary.tsx'
import { standingOf } from './standing.ts'

interface Props {
  session: AttemptSession
  /** Another attempt has the same agent, so the model tells them apart. */
  namesModel: boolean
  /** Keeping it is the screen's next step. */
  isSuggested: boolean
  /** The review's keys are for this column. */
  takesKeys: boolean
  hasCheck: boolean
  /** Missing while a choice is being carried out. */
  onKeep?(): void
  onFocus(): void
}

function Diff({ session, changes, takesKeys }: { session: string; changes: ListedChanges; takesKeys: boolean }) {
  const review = useReviewOf(session, changes, false)
  const viewed = useViewed(session, changes)
  const scroller = useRef<HTMLDivElement>(null)
  if (changes.total === 0) return <p className="review-remark muted">{changes.remark ?? 'No file has changed.'}</p>
  return (
    <ReviewContext value={review}>
      <ReviewList files={changes.files} viewed={viewed} showsTree={false} scroller={scroller} isAside={!takesKeys} />
    </ReviewContext>
  )
}

function CheckOutput({ check: { state, output } }: { check: Check }) {
  if (!output) return null
  if (state === 'not-run') return <p className="muted small">{output}</p>
  return (
    <details className="attempt-output small">
      <summary className="muted">The check’s output</summary>
      <pre className="mono">{output.trim()}</pre>
    </details>
  )
}

interface NeedsProps extends Pick<Props, 'session' | 'takesKeys'> {
  agent: string
  placed?: WorkInBatch
}

/** What an attempt waits for: a request of its agent, its set-up or its check, or a failure. */
function Needs({ session, agent, placed, takesKeys }: NeedsProps) {
  const asking = useSession(placed?.work.asking ?? session.id) ?? session
  const { status, failure, id } = session
  return (
    <div className="attempt-needs stack">
      {status === 'failed' && failure && <FailureBar session={id} agent={agent} failure={failure} />}
      {status !== 'failed' && placed?.work.problem && <p className="callout bad">{placed.work.problem}</p>}
      <ApprovalDock session={asking} column={{ name: `attempt ${session.attempt.position + 1}`, takesKeys }} />
    </div>
  )
}

export function AttemptColumn({ session, namesModel, isSuggested, takesKeys, hasCheck, onKeep, onFocus }: Props) {
  const { id, model } = session
  const { check, position } = session.attempt
  const agent = useAgent(session.agent, id)
  const showSession = useSetAtom(showSessionAtom)
  const placed = useAtomValue(workOfSessionAtom).get(id)
  const { tone, words, isDone } = standingOf(session, placed?.work)
  const changes = useChanges(session, { scope: 'branch', live: !isDone, workState: placed?.work.state })
  const modelId = model || (namesModel ? agent.defaultModel : undefined)
  const modelName = agent.models.find((each) => each.id === modelId)?.name ?? modelId

  function stop(): void {
    const isSettingUp = placed?.work.state === 'preparing'
    void attempt(
      isSettingUp ? bridge.stopWork({ batch: placed.batch.id, id: placed.work.id }) : bridge.stop({ session: id }),
    )
  }

  const sendFailures = (failed: Check) =>
    attempt(bridge.sendPrompt({ id: crypto.randomUUID(), session: id, text: failuresPrompt(failed) }))

  return (
    <section className="attempt" aria-label={`Attempt ${position + 1}: ${agent.name}`} onFocus={onFocus}>
      <header className="attempt-head">
        <div className="row">
          <h2 className="ellipsis grow">
            {agent.name} {modelName && <span className="muted">{modelName}</span>}
          </h2>
          <span className="attempt-standing row" data-tone={tone} role="status">
            <Dot tone={tone} /> {words}
          </span>
        </div>
        <AttemptFigures session={session} changes={changes} />
      </header>
      {/* biome-ignore lint/a11y/useSemanticElements: it is no form */}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <div className="attempt-answer stack" role="group" aria-label="Answer" tabIndex={0}>
        <AttemptAnswer session={session} />
        {check && <CheckOutput check={check} />}
      </div>
      <div className="attempt-diff">{changes && <Diff session={id} changes={changes} takesKeys={takesKeys} />}</div>
      <Needs session={session} agent={agent.name} placed={placed} takesKeys={takesKeys} />
      <footer className="attempt-actions row wrap">
        <Button onClick={() => showSession(id)}>Open</Button>
        <SendButton session={id} placed={placed} isAside={!takesKeys} />
        {isDone && hasCheck && check?.state !== 'passed' && check?.state !== 'failed' && (
          <Button onClick={() => attempt(bridge.checkAttempt({ session: id }))}>Check</Button>
        )}
        {check?.state === 'failed' && <Button onClick={() => sendFailures(check)}>Send the failures</Button>}
        {isInTurn(session) ? (
          <Button onClick={stop}>Stop</Button>
        ) : (
          <Button look={isSuggested ? 'primary' : 'plain'} disabled={!onKeep} onClick={onKeep}>
            Keep this one
          </Button>
        )}
      </footer>
    </section>
  )
}
