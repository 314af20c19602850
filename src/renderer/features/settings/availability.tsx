import { useSetAtom } from 'jotai'
import { useEffect } from 'react'
import type { AgentInfo, Availability } from '#core/agent.ts'
import { screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { withTilde } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import { Link } from '../../visualizers/parts/link.tsx'

/** Some agents print their name beside their version. */
const numberOf = (version?: string) => version?.match(/\d+\.\d\S*/)?.[0] ?? version

export function describeAvailability(availability: Availability): { tone: Tone; words: string } {
  switch (availability.state) {
    case 'checking':
      return { tone: 'working', words: 'looking…' }
    case 'missing':
      return { tone: 'idle', words: availability.unset ? 'not set up' : 'not found' }
    case 'found':
      if (availability.problem) return { tone: 'waiting', words: 'not answering' }
      return { tone: 'ok', words: numberOf(availability.version) ?? 'ready' }
  }
}

export function AvailabilityBadge({ agent }: { agent: AgentInfo }) {
  const { tone, words } = describeAvailability(agent.availability)
  return (
    <span className="availability row muted small">
      <span className="ellipsis">{words}</span> <Dot tone={tone} />
    </span>
  )
}

/** What to do about an agent that is missing or does not answer. */
export function AvailabilityHelp({ agent: { availability, install } }: { agent: AgentInfo }) {
  const host = useHostName()
  const { home } = useHostState()
  const setScreen = useSetAtom(screenAtom)
  if (availability.state === 'found')
    return availability.problem && <p className="muted small">{availability.problem}</p>
  if (availability.state !== 'missing') return null
  if (availability.unset) {
    return (
      <div className="row muted small">
        <span className="grow">{availability.unset}</span>
        <Button onClick={() => setScreen({ name: 'settings', page: 'builder', host })}>Set up the builder</Button>
      </div>
    )
  }
  return (
    <div className="stack muted small">
      {install && (
        <div className="row">
          <code className="install">{install.command}</code>
          <CopyButton text={install.command} label="Copy the install command" />
          <Link url={install.url}>Install and sign in</Link>
        </div>
      )}
      <details>
        <summary>Where Signalbox looked</summary>
        <pre>{availability.searched.map((place) => withTilde(home, place)).join('\n')}</pre>
      </details>
    </div>
  )
}

/** It is drawn beside every list of agents, so it also starts the first search for their programs. */
export function LookAgain() {
  const host = useHostName()
  useEffect(() => void bridge.checkAgents({ again: false, host }), [host])
  const checking = useHostState().agents.some(({ availability }) => availability.state === 'checking')
  return (
    <Button look="quiet" disabled={checking} onClick={() => attempt(bridge.checkAgents({ again: true, host }))}>
      Look again
    </Button>
  )
}

/** Where no list of agents says so, and there would be no way on after installing it. */
export function NotFound({ agent: { name, availability } }: { agent: AgentInfo }) {
  if (availability.state !== 'missing' || availability.unset) return null
  return (
    <div className="row">
      <span className="grow">{name} was not found.</span>
      <LookAgain />
    </div>
  )
}
