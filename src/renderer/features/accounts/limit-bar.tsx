import './accounts.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { withAccount } from '#core/accounts/account.ts'
import { hostOf } from '#core/hosts.ts'
import type { Failure } from '#core/session/failure.ts'
import type { SessionView } from '#core/session/session.ts'
import { screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { minuteAtom } from '../../state/clock.ts'
import { useHostStateOf } from '../../state/hosts.ts'
import { useAgent } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { formatWhen } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import { useLimitReset } from '../composer/agent-status.tsx'
import { offerToContinue } from './continue-dialog.tsx'

interface Props {
  session: SessionView
  failure: Failure
}

/** The three ways on from a limit. Signalbox takes none of them by itself. */
export function LimitChoices({ session, failure: { resetsAt, resumesAt } }: Props) {
  const { id, agent } = session
  const { accounts, agents } = useHostStateOf(id)
  const setScreen = useSetAtom(screenAtom)
  const now = useAtomValue(minuteAtom)
  const canWait = resumesAt === undefined && resetsAt !== undefined && resetsAt > now
  const hasAccounts = agents.some((each) => each.id === agent && each.hasAccounts)

  function chooseAccount(): void {
    if (accounts.some((each) => each.agent === agent)) offerToContinue(session, (worker) => worker.agent === agent)
    else setScreen({ name: 'settings', page: 'accounts', host: hostOf(id) })
  }

  return (
    <>
      {canWait && <Button onClick={() => attempt(bridge.waitForReset({ session: id }))}>Wait, and go on then</Button>}
      {hasAccounts && <Button onClick={chooseAccount}>Another account…</Button>}
      <Button onClick={() => offerToContinue(session, (worker) => worker.agent !== agent)}>Another agent…</Button>
    </>
  )
}

export function LimitBar({ session, failure }: Props) {
  const { id } = session
  const { resetsAt, resumesAt } = failure
  const name = withAccount(useAgent(session.agent, id).name, session.account)
  const now = useAtomValue(minuteAtom)
  const reset = useLimitReset(resetsAt)
  const isWaiting = resumesAt !== undefined
  const next = isWaiting ? `It goes on by itself ${formatWhen(resumesAt, now)}.` : reset
  return (
    <div className="callout row wrap" role={isWaiting ? 'status' : 'alert'}>
      <span className="limit-text">{`${name} has hit a usage limit. ${next ?? ''}`.trim()}</span>
      <LimitChoices session={session} failure={failure} />
      {isWaiting && <Button onClick={() => attempt(bridge.stop({ session: id }))}>Stop waiting</Button>}
      <Button look="quiet" onClick={() => attempt(bridge.retry({ session: id }))}>
        Try again
      </Button>
    </div>
  )
}
