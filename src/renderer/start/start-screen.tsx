import './start.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { Play, Terminal } from 'lucide-react'
import { useState } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { TERMINAL } from '#core/session/session.ts'
import { appAtom, screenAtom } from '../app/atoms.ts'
import { bridge } from '../bridge.ts'
import { ImportOffer } from '../history/import-offer.tsx'
import { putSessionAtom, sessionsAtom } from '../sessions/atoms.ts'
import { Button } from '../ui/button.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { withTilde } from '../ui/format.ts'
import { AgentChoice } from './agent-choice.tsx'
import { FolderField } from './folder-field.tsx'

export function StartScreen() {
  const { agents: all, home } = useAtomValue(appAtom)
  const sessions = [...useAtomValue(sessionsAtom).values()]
  const setScreen = useSetAtom(screenAtom)
  const putSession = useSetAtom(putSessionAtom)

  const demo = all.find((agent) => agent.demo)
  const agents = all.filter((agent) => !agent.demo)
  const past = sessions.filter(({ agent }) => agent !== demo?.id).sort((a, b) => b.createdAt - a.createdAt)
  const recent = [...new Set(past.map(({ folder }) => withTilde(home, folder)))]

  const [folder, setFolder] = useState(recent[0] ?? '')
  const [picked, setPicked] = useState(past[0]?.agent)
  const [error, setError] = useState<string>()
  const [untrusted, setUntrusted] = useState<string[]>()
  const [starting, setStarting] = useState(false)
  const agent =
    agents.find(({ id }) => id === picked) ??
    agents.find(({ availability }) => availability.state !== 'missing') ??
    agents[0]
  // The user's own command may be relative to the folder, so it is tried even if it was not found.
  const startable = agent && folder.trim() !== '' && (agent.custom || agent.availability.state !== 'missing')

  async function checkAndStart({ id, conversational }: AgentInfo): Promise<void> {
    const config = conversational ? await bridge.untrustedConfig({ folder }) : undefined
    if (config?.ok && config.value.length > 0) setUntrusted(config.value)
    else await start(id)
  }

  async function start(type: string): Promise<void> {
    setStarting(true)
    const created = await bridge.createSession({ agent: type, folder: folder.trim() || home })
    setStarting(false)
    if (!created.ok) return setError(created.error)
    putSession(created.value)
    setScreen({ name: 'session', id: created.value.id })
  }

  return (
    <div className="page">
      <form
        className="column"
        onSubmit={(event) => {
          event.preventDefault()
          if (startable) void checkAndStart(agent)
        }}
      >
        <header>
          <h1>{sessions.length === 0 ? 'Welcome to Signalbox' : 'New session'}</h1>
          <p className="muted">
            Choose a folder and an agent. It uses its own sign-in, and its risky steps wait for you.
          </p>
        </header>
        <FolderField folder={folder} recent={recent} onChange={setFolder} />
        <AgentChoice agents={agents} chosen={agent} onChoose={setPicked} />
        <div className="row wrap">
          <Button type="submit" look="primary" disabled={starting || !startable}>
            Start session
          </Button>
          <Button disabled={starting} onClick={() => start(TERMINAL)}>
            <Terminal /> Open a terminal
          </Button>
          <span className="error" role="alert">
            {error}
          </span>
        </div>
        <ImportOffer />
        {demo && (
          <section className="demo row">
            <div className="grow">
              <h2>No agent yet?</h2>
              <p className="muted">A scripted one fixes a real bug in a throw-away project. It needs no account.</p>
            </div>
            <Button disabled={starting} onClick={() => start(demo.id)}>
              <Play /> Try the demo
            </Button>
          </section>
        )}
      </form>
      {untrusted && agent && (
        <Dialog
          title="Do you trust this folder?"
          action="Trust and start"
          onSubmit={() => start(agent.id)}
          onClose={() => setUntrusted(undefined)}
        >
          <p className="muted">
            It has {untrusted.join(', ')}. An agent starts the hooks and MCP servers that are named there at once, in
            every mode, without asking.
          </p>
        </Dialog>
      )}
    </div>
  )
}
