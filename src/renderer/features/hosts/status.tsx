import './hosts.css'
import type { HostStatus, HostView } from '#core/contract/hosts.ts'
import { describeNodeOffer, describeProgress, OUTDATED } from '#core/host-status.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'
import type { Tone } from '../../ui/dot.tsx'
import { attempt } from '../../ui/toast.tsx'

export function describeHost(status: HostStatus): { tone: Tone; words: string } {
  if (status.state === 'connected') return { tone: 'ok', words: 'connected' }
  if (status.state === 'unreachable') return { tone: status.retries ? 'waiting' : 'bad', words: 'unreachable' }
  return { tone: 'working', words: status.progress ? 'setting up' : 'connecting' }
}

/** What is happening to a host, or what is wrong and the next step. Nothing, for one that is simply connected. */
export function HostDetails({ host: { name, status }, lead }: { host: HostView; lead?: string }) {
  if (status.state === 'connected') return status.isOutdated && <p className="muted small">{OUTDATED}</p>
  if (status.state === 'connecting') {
    const { progress } = status
    return (
      <div className="host-details" role="status">
        <p className="muted">{progress ? `${name}: ${describeProgress(progress)}` : `Connecting to ${name}…`}</p>
        {progress && <progress aria-label="Set-up" max={progress.bytes} value={progress.bytesDone} />}
      </div>
    )
  }
  const { problem, retries, nodeOffer } = status
  const connect = (installNode?: boolean) => attempt(bridge.connectHost({ name, installNode }))
  return (
    <div className="host-details row wrap" role="status">
      <p className="grow">
        {lead && <strong>{lead} </strong>}
        <span className="muted">
          {problem} {nodeOffer && describeNodeOffer(nodeOffer)}
        </span>
      </p>
      <Button onClick={() => connect()}>{retries ? 'Try now' : 'Try again'}</Button>
      {nodeOffer && (
        <Button look="primary" onClick={() => connect(true)}>
          Install Node
        </Button>
      )}
    </div>
  )
}

/** Stands wherever the user is about to use a host that is not connected. */
export function HostNotice({ host, more = '' }: { host: HostView | undefined; more?: string }) {
  if (!host || host.status.state === 'connected') return null
  return (
    <div className="callout">
      <HostDetails host={host} lead={`${host.name} is unreachable. ${more}`.trim()} />
    </div>
  )
}
