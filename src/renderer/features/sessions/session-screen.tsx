import './session-screen.css'
import { useAtom, useAtomValue, useSetAtom } from 'jotai'
import { Archive, ArrowLeft, Columns2, X } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import type { HostView } from '#core/contract/hosts.ts'
import { handoffOf } from '#core/session/handoff.ts'
import type { SessionView } from '#core/session/session.ts'
import { leaveSessionAtom, showBesideAtom, visibleSessionsAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostOf } from '../../state/hosts.ts'
import { useKeys } from '../../state/keys.ts'
import { companionAtom, useAgent, useSession } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { LimitBar } from '../accounts/limit-bar.tsx'
import { ApprovalDock } from '../approvals/approval-dock.tsx'
import { CrashNotices } from '../artifacts/server-notice.tsx'
import { AttemptBar } from '../attempts/attempt-bar.tsx'
import { AgentStatus } from '../composer/agent-status.tsx'
import { Composer } from '../composer/composer.tsx'
import { Queue } from '../composer/queue.tsx'
import { WithDock } from '../dock/dock.tsx'
import { RunControls } from '../dock/run-controls.tsx'
import { shownTabAtom } from '../handoff/actions.ts'
import { HandoffBar } from '../handoff/handoff-bar.tsx'
import { KeptMessages } from '../hosts/kept-messages.tsx'
import { HostNotice } from '../hosts/status.tsx'
import { RawView } from '../raw/raw-view.tsx'
import { TerminalPane } from '../terminal/terminal-pane.tsx'
import { Transcript } from '../transcript/transcript.tsx'
import { WorktreeBar } from '../worktrees/worktree-bar.tsx'
import { FailureBar } from './failure-bar.tsx'
import { SessionLocation } from './location.tsx'
import { SessionMenu } from './session-menu.tsx'
import { titleOf } from './status.ts'

/** Opens another session beside this one, or closes this one's pane. */
function SplitButton({ session }: { session: string }) {
  const isSplit = useAtomValue(visibleSessionsAtom).length > 1
  const companion = useAtomValue(companionAtom)
  const showBeside = useSetAtom(showBesideAtom)
  const leave = useSetAtom(leaveSessionAtom)
  const keys = useKeys('split')
  if (isSplit) {
    return (
      <Button look="icon" aria-label="Close this pane" title="Close this pane" onClick={() => leave(session)}>
        <X />
      </Button>
    )
  }
  if (companion === undefined) return null
  return (
    <Button
      look="icon"
      aria-label="Split the window"
      title={`Split the window. ${keys}`}
      onClick={() => showBeside(companion)}
    >
      <Columns2 />
    </Button>
  )
}

function Header({ session, children }: { session: SessionView; children?: ReactNode }) {
  return (
    <header className="session-header row">
      <h1 className="ellipsis" dir="auto">
        {titleOf(session)}
      </h1>
      {session.archived && (
        <span className="session-archived row small">
          <Archive /> Archived
        </span>
      )}
      <SessionLocation session={session} />
      {children}
      <SplitButton session={session.id} />
      <SessionMenu session={session} />
    </header>
  )
}

function TerminalScreen({ session }: { session: SessionView }) {
  return (
    <div className="session">
      <Header session={session} />
      <HostNotice host={useHostOf(session.id)} />
      <div className="session-view">
        <TerminalPane id={session.id} />
      </div>
    </div>
  )
}

function RawScreen({ session, onBack }: { session: string; onBack(): void }) {
  return (
    <>
      <div className="raw-bar row">
        <Button look="quiet" onClick={onBack}>
          <ArrowLeft /> Back to the transcript
        </Button>
      </div>
      <div className="session-view">
        <RawView session={session} />
      </div>
    </>
  )
}

function AgentScreen({ session }: { session: SessionView }) {
  const { id } = session
  const agent = useAgent(session.agent, session.id)
  const [tabOf, setTab] = useAtom(shownTabAtom)
  const tab = tabOf(session)
  const handoff = handoffOf(session)
  const host = useHostOf(id)
  const failure = !handoff && (session.status === 'failed' || session.status === 'paused') ? session.failure : null
  return (
    <div className="session">
      <Header session={session}>
        <RunControls session={session} />
      </Header>
      <WithDock session={session} isHidden={tab === 'terminal'}>
        {tab === 'transcript' && (
          <div className="session-view">
            <Transcript session={session} />
          </div>
        )}
        {tab === 'terminal' && (
          <div className="session-view">
            <TerminalPane key={handoff?.id} id={id} guest={agent.name} />
          </div>
        )}
        {tab === 'raw' && <RawScreen session={id} onBack={() => setTab(session, 'transcript')} />}
        <div className="dock column stack">
          <HostNotice host={host} more="What runs there goes on." />
          {handoff && <HandoffBar session={session} agent={agent.name} handoff={handoff} />}
          {failure?.kind === 'rate-limit' && <LimitBar session={session} failure={failure} />}
          {failure && failure.kind !== 'rate-limit' && <FailureBar session={id} agent={agent.name} failure={failure} />}
          {session.attempt && <AttemptBar session={session} attempt={session.attempt} />}
          <CrashNotices session={id} />
          {!session.unreachable && <WorktreeBar session={session} />}
          <ApprovalDock session={session} />
          {tab !== 'terminal' && (
            <>
              <AgentStatus session={session} />
              <Queue session={session} />
              <KeptMessages session={id} />
              <Composer session={session} />
            </>
          )}
        </div>
      </WithDock>
    </div>
  )
}

/** A session of another host can be asked for before that host has listed it. */
function NotListed({ host }: { host: HostView }) {
  return (
    <Empty title={`This session is not among those known of ${host.name}`}>
      <HostNotice host={host} />
    </Empty>
  )
}

export function SessionScreen({ id }: { id: string }) {
  const session = useSession(id)
  const { terminal } = useAgent(session?.agent ?? '', session?.id)
  const host = useHostOf(id)
  const isUnread = session?.unread && !session.unreachable
  useEffect(() => {
    if (isUnread) void bridge.markSession({ session: id, unread: false })
  }, [isUnread, id])
  if (!session) return host && <NotListed host={host} />
  return terminal ? <TerminalScreen session={session} /> : <AgentScreen session={session} />
}
