import '../settings/agents.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { Folder } from 'lucide-react'
import { type FormEvent, useState } from 'react'
import { appAtom, screenAtom } from '../app/atoms.ts'
import { bridge } from '../bridge.ts'
import { putSessionAtom, recentFoldersAtom, sessionsAtom } from '../sessions/atoms.ts'
import { AvailabilityBadge, AvailabilityHelp, LookAgain } from '../settings/availability.tsx'
import { Button } from '../ui/button.tsx'
import { baseName, withTilde } from '../ui/format.ts'
import { attempt } from '../ui/toast.tsx'

const RECENT_FOLDERS = 6

export function StartScreen() {
  const { agents, home } = useAtomValue(appAtom)
  const recent = useAtomValue(recentFoldersAtom).slice(0, RECENT_FOLDERS)
  const known = useAtomValue(sessionsAtom)
  const setScreen = useSetAtom(screenAtom)
  const putSession = useSetAtom(putSessionAtom)
  const [folder, setFolder] = useState(recent[0] ? withTilde(home, recent[0]) : '')
  const [picked, setPicked] = useState<string>()
  const [error, setError] = useState<string>()
  const [starting, setStarting] = useState(false)
  const agent =
    agents.find(({ id }) => id === picked) ??
    agents.find(({ availability }) => availability.state !== 'missing') ??
    agents[0]

  async function browse(): Promise<void> {
    const chosen = await attempt(bridge.pickFolder({}))
    if (chosen.ok && chosen.value) setFolder(withTilde(home, chosen.value))
  }

  async function start(event: FormEvent): Promise<void> {
    event.preventDefault()
    if (!agent) return
    setStarting(true)
    const created = await bridge.createSession({ agent: agent.id, folder })
    setStarting(false)
    if (!created.ok) return setError(created.error)
    putSession(created.value)
    setScreen({ name: 'session', id: created.value.id })
  }

  return (
    <div className="page">
      <form className="column" onSubmit={start}>
        <header>
          <h1>{known.size === 0 ? 'Welcome to Signalbox' : 'New session'}</h1>
          <p className="muted">
            Choose a folder and an agent. It uses its own sign-in, and its risky steps wait for you.
          </p>
        </header>

        <section className="stack">
          <h2>Folder</h2>
          <div className="row">
            <input
              className="input mono grow"
              aria-label="Folder"
              placeholder="~/projects/storefront"
              value={folder}
              onChange={(event) => setFolder(event.target.value)}
              // biome-ignore lint/a11y/noAutofocus: the screen is opened in order to fill this in
              autoFocus
            />
            <Button onClick={browse}>Browse…</Button>
          </div>
          {recent.length > 1 && (
            <div className="row wrap">
              {recent.map((path) => (
                <Button key={path} look="quiet" title={path} onClick={() => setFolder(withTilde(home, path))}>
                  <Folder /> {baseName(path)}
                </Button>
              ))}
            </div>
          )}
        </section>

        <section className="stack">
          <div className="row">
            <h2 className="grow">Agent</h2>
            <LookAgain />
            <Button look="quiet" onClick={() => setScreen({ name: 'settings' })}>
              Set a path
            </Button>
          </div>
          <fieldset className="agents" aria-label="Agent">
            {agents.map((each) => (
              <div key={each.id} className="agent stack">
                <label className="row">
                  <input type="radio" name="agent" checked={each === agent} onChange={() => setPicked(each.id)} />
                  <span className="agent-name grow">{each.name}</span>
                  <AvailabilityBadge agent={each} />
                </label>
                {each === agent && <AvailabilityHelp agent={each} />}
              </div>
            ))}
          </fieldset>
        </section>

        <div className="row">
          <Button
            type="submit"
            look="primary"
            disabled={starting || folder.trim() === '' || agent?.availability.state === 'missing'}
          >
            Start session
          </Button>
          <span className="error" role="alert">
            {error}
          </span>
        </div>
      </form>
    </div>
  )
}
