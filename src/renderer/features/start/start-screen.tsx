import './start.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { Play, Terminal } from 'lucide-react'
import { type FormEvent, useState } from 'react'
import type { InputOf } from '#core/contract/contract.ts'
import type { Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import { TERMINAL } from '#core/session/session.ts'
import { appAtom, screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { putSessionAtom, sessionsAtom } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { ImportOffer } from '../history/import-offer.tsx'
import { savePreparation } from '../worktrees/preparation-fields.tsx'
import { AgentChoice } from './agent-choice.tsx'
import { FolderField } from './folder-field.tsx'
import { recentAtom } from './recent.ts'
import { useTrust } from './trust.tsx'
import { WorktreeOption } from './worktree-option.tsx'

type Create = (request: InputOf<'createSession'>) => Promise<Result<SessionView>>

/** The form's set-up command is stored first, since the new worktree runs it. */
const createInWorktree =
  (form: HTMLFormElement): Create =>
  async (request) => {
    const saved = await savePreparation(request.folder, form)
    return saved.ok ? bridge.createWorktreeSession(request) : saved
  }

export function StartScreen() {
  const { agents: all, home } = useAtomValue(appAtom)
  const isFirstRun = useAtomValue(sessionsAtom).size === 0
  const recent = useAtomValue(recentAtom)
  const setScreen = useSetAtom(screenAtom)
  const putSession = useSetAtom(putSessionAtom)
  const trust = useTrust()

  const demo = all.find((agent) => agent.demo)
  const agents = all.filter((agent) => !agent.demo)
  const hasNoAgent = agents.every(({ availability }) => availability.state === 'missing')

  const [folder, setFolder] = useState(recent.folders[0] ?? '')
  const [picked, setPicked] = useState(recent.agent)
  const [ownWorktree, setOwnWorktree] = useState(false)
  const [error, setError] = useState<string>()
  const [starting, setStarting] = useState(false)
  const agent =
    agents.find(({ id }) => id === picked) ??
    agents.find(({ availability }) => availability.state !== 'missing') ??
    agents[0]
  // The user's own command may be relative to the folder, so it is tried even if it was not found.
  const startable = agent && folder.trim() !== '' && (agent.custom || agent.availability.state !== 'missing')

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    if (!startable) return
    const create = ownWorktree && !agent.terminal ? createInWorktree(event.currentTarget) : bridge.createSession
    const begin = () => start(agent.id, create)
    void trust.check(folder, [agent.id], begin)
  }

  async function start(type: string, create: Create = bridge.createSession): Promise<void> {
    setStarting(true)
    const created = await create({ agent: type, folder: folder.trim() || home })
    setStarting(false)
    if (!created.ok) return setError(created.error)
    putSession(created.value)
    setScreen({ name: 'session', id: created.value.id })
  }

  return (
    <div className="page start">
      <form className="column" onSubmit={submit}>
        <header>
          <h1>{isFirstRun ? 'Welcome to Signalbox' : 'New session'}</h1>
          <p className="muted">
            Choose a folder and an agent. It uses its own sign-in, and its risky steps wait for you.
          </p>
        </header>
        <FolderField folder={folder} recent={recent.folders} onChange={setFolder} />
        <AgentChoice agents={agents} chosen={agent} onChoose={setPicked} />
        {!agent?.terminal && <WorktreeOption folder={folder.trim()} chosen={ownWorktree} onChange={setOwnWorktree} />}
        <div className="start-actions row wrap">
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
              <h2>{hasNoAgent ? 'No agent yet?' : 'Want a look around first?'}</h2>
              <p className="muted">A scripted agent fixes a real bug in a throw-away project. It needs no account.</p>
            </div>
            <Button disabled={starting} onClick={() => start(demo.id)}>
              <Play /> Try the demo
            </Button>
          </section>
        )}
      </form>
      {trust.dialog}
    </div>
  )
}
