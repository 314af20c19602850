import './attempts.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { useEffect, useState } from 'react'
import type { Result } from '#core/result.ts'
import { type AttemptSession, attemptsIn, isOpenAttempt } from '#core/session/attempt-group.ts'
import { nameOnHost } from '#core/session/place.ts'
import { count } from '#core/text.ts'
import { screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostOf } from '../../state/hosts.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { showSessionAtom, workOfSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { attempt, showError } from '../../ui/toast.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { RestoreDialog } from '../changes/restore-dialog.tsx'
import { HostNotice } from '../hosts/status.tsx'
import { titleOf } from '../sessions/status.ts'
import { UndoButton } from './attempt-bar.tsx'
import { AttemptColumn } from './attempt-column.tsx'
import { FollowUp } from './follow-up.tsx'

function Comparison({ first, members }: { first: AttemptSession; members: AttemptSession[] }) {
  const { project } = first
  const setScreen = useSetAtom(screenAtom)
  const base = useAtomValue(workOfSessionAtom).get(first.id)?.batch.base
  const commands = useLoaded(() => bridge.loadCommands({ folder: project.folder }), project.folder)
  const verify = commands?.ok ? commands.value.verify : undefined
  const [focused, setFocused] = useState(first.id)
  const [isBusy, setBusy] = useState(false)
  const suggested = members.find(({ attempt }) => attempt.check?.state === 'passed')
  const ids = members.map(({ id }) => id)

  const unread = members.filter((each) => each.unread && !each.unreachable).map(({ id }) => id)
  useEffect(() => {
    for (const session of unread) void bridge.markSession({ session, unread: false })
  }, [unread.join()])

  async function decide(deciding: Promise<Result<string[]>>): Promise<void> {
    setBusy(true)
    const decided = await attempt(deciding)
    setBusy(false)
    if (decided.ok && decided.value.length > 0) showError(decided.value.join('\n'))
  }

  function keep(session: string): void {
    void decide(bridge.keepAttempt({ session }))
    setScreen({ name: 'session', id: session })
  }

  function checkAll(): void {
    for (const session of ids) void attempt(bridge.checkAttempt({ session }))
  }

  return (
    <div className="session">
      <header className="session-header row">
        <h1 className="ellipsis" dir="auto">
          {titleOf(first)}
        </h1>
        <span className="grow ellipsis muted">
          {nameOnHost(project)} · {count(members.length, 'attempt')} {base && `from ${base}`}
        </span>
        {verify && (
          <Button look="quiet" className="attempts-check" title="Check them all again" onClick={checkAll}>
            Checked with <code className="ellipsis">{verify}</code>
          </Button>
        )}
        {verify === '' && (
          <Button look="quiet" onClick={() => setScreen({ name: 'project', folder: project.folder })}>
            Set a check…
          </Button>
        )}
        <Button look="quiet" disabled={isBusy} onClick={() => decide(bridge.discardAttempts({ session: first.id }))}>
          Discard all
        </Button>
      </header>
      <HostNotice host={useHostOf(first.id)} />
      <div className="attempts">
        {members.map((session) => (
          <AttemptColumn
            key={session.id}
            session={session}
            namesModel={members.some((other) => other !== session && other.agent === session.agent)}
            isSuggested={session === suggested}
            takesKeys={session.id === focused}
            hasCheck={Boolean(verify)}
            onKeep={isBusy ? undefined : () => keep(session.id)}
            onFocus={() => setFocused(session.id)}
          />
        ))}
      </div>
      <FollowUp group={first.attempt.group} sessions={ids} />
      <RestoreDialog />
    </div>
  )
}

/** A group's attempts side by side, or what became of them. */
export function AttemptsScreen({ group }: { group: string }) {
  const showSession = useSetAtom(showSessionAtom)
  const all = attemptsIn(useAtomValue(sessionsAtom).values(), group)
  const kept = all.find(({ attempt }) => attempt.verdict === 'kept')
  const discarded = all.find(({ attempt }) => attempt.verdict === 'discarded')
  const open = all.filter(isOpenAttempt)
  const [first] = open
  if (first) return <Comparison first={first} members={open} />
  if (!kept && !discarded) return <Empty title="No attempt is left" text="They have been archived or deleted." />
  return (
    <Empty title={kept ? 'One attempt was kept' : 'The attempts were discarded'}>
      <div className="row">
        {kept && <Button onClick={() => showSession(kept.id)}>Open it</Button>}
        {discarded && <UndoButton session={discarded.id} group={group} />}
      </div>
    </Empty>
  )
}
