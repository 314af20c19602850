import { useSetAtom } from 'jotai'
import { BUILDER } from '#core/builder.ts'
import { folderOnHost, hostOf } from '#core/hosts.ts'
import type { Result } from '#core/result.ts'
import { type Failure, type FailureKind, failedToStart } from '#core/session/failure.ts'
import type { SessionView } from '#core/session/session.ts'
import { screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'
import { LimitChoices } from '../accounts/limit-bar.tsx'
import { handOver } from '../handoff/actions.ts'

const HEADLINES: Partial<Record<FailureKind, string>> = {
  'signed-out': 'is signed out.',
  overloaded: 'found its service overloaded.',
  'context-lost': 'no longer has this conversation’s context.',
  interrupted: 'was interrupted when Signalbox closed.',
}

const RETRY_LABELS: Partial<Record<FailureKind, string>> = {
  'context-lost': 'Go on in a fresh session',
  interrupted: 'Continue',
}

export const retryLabel = ({ kind }: Failure): string => RETRY_LABELS[kind] ?? 'Try again'

async function trustAndStart({ id, folder, agent }: SessionView): Promise<Result<void>> {
  const trusted = await bridge.trustFolder({ folder: folderOnHost({ id, folder }), agents: [agent] })
  return trusted.ok ? bridge.retry({ session: id }) : trusted
}

async function runUnconfined({ id, project }: SessionView): Promise<Result<void>> {
  const agreed = await bridge.updateProject({ folder: project.folder, mayRunUnconfined: true })
  return agreed.ok ? bridge.retry({ session: id }) : agreed
}

/** What mends the cause of a failure, where Signalbox can offer that. */
export function Remedy({ session, failure }: { session: string; failure: Failure }) {
  const { kind } = failure
  const setScreen = useSetAtom(screenAtom)
  const view = useSession(session)
  const type = view?.agent ?? ''
  const { ownTerminal } = useAgent(type, session)
  const page = type === BUILDER ? 'builder' : 'agents'
  return (
    <>
      {(kind === 'not-found' || (type === BUILDER && kind !== 'interrupted')) && (
        <Button onClick={() => setScreen({ name: 'settings', page, host: hostOf(session) })}>Open Settings</Button>
      )}
      {kind === 'signed-out' && ownTerminal && <Button onClick={() => handOver(session, 'sign-in')}>Sign in</Button>}
      {kind === 'rate-limit' && view && <LimitChoices session={view} failure={failure} />}
      {kind === 'untrusted' && view && <Button onClick={() => attempt(trustAndStart(view))}>Trust and start</Button>}
      {kind === 'no-sandbox' && view && (
        <Button onClick={() => attempt(runUnconfined(view))}>Run unconfined in this project</Button>
      )}
      {kind === 'no-folder' && (
        <Button onClick={() => attempt(bridge.restoreFolder({ session }))}>Make the folder again</Button>
      )}
    </>
  )
}

/** The next step after a failure. The transcript has the details, unless the agent never ran. */
export function FailureBar({ session, agent, failure }: { session: string; agent: string; failure: Failure }) {
  return (
    <div className="callout bad row wrap" role="alert">
      <span className="grow failure-text">
        {failedToStart(failure) ? failure.message : `${agent} ${HEADLINES[failure.kind] ?? 'stopped with an error.'}`}
      </span>
      <Remedy session={session} failure={failure} />
      <Button onClick={() => attempt(bridge.retry({ session }))}>{retryLabel(failure)}</Button>
    </div>
  )
}
