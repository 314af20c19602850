import './start.css'
import { useAtomValue } from 'jotai'
import { useCallback, useEffect, useState } from 'react'
import { hostOf, onHost, withoutHost } from '#core/hosts.ts'
import type { ProjectDefaults } from '#core/project.ts'
import { bridge } from '../../state/bridge.ts'
import { HostContext, isUnreachable, stateOfHostAtom, useHostOf } from '../../state/hosts.ts'
import { recentProjectsAtom } from '../../state/projects.ts'
import { lastAgentAtom, sessionsAtom } from '../../state/sessions.ts'
import { ImportOffer } from '../history/import-offer.tsx'
import { HostNotice } from '../hosts/status.tsx'
import { AvailabilityHelp, NotFound } from '../settings/availability.tsx'
import { AgentChoice } from './agent-choice.tsx'
import { findAgent, withAgent } from './defaults-pickers.tsx'
import { FolderField } from './folder-field.tsx'
import { OtherStarts } from './other-starts.tsx'
import type { Place } from './place.ts'
import { ProjectPicker } from './project-picker.tsx'
import { StartComposer } from './start-composer.tsx'
import { usePlaces } from './use-places.ts'
import { WaitingList } from './waiting-list.tsx'

/** A new session. Without a `project`, it is in the one that was used last. */
export function StartScreen({ project }: { project?: string }) {
  const recent = useAtomValue(recentProjectsAtom)
  const hasNoSession = useAtomValue(sessionsAtom).size === 0
  const lastAgent = useAtomValue(lastAgentAtom)
  const isFirstRun = hasNoSession && recent.length === 0
  const [folder, setFolder] = useState(project ?? recent[0]?.folder ?? '')
  const [isTypingFolder, setTypingFolder] = useState(folder === '')
  const [chosen, setChosen] = useState<Partial<ProjectDefaults>>({})
  const [place, setPlace] = useState<Place>()
  const host = useHostOf(folder)
  const stateOf = useAtomValue(stateOfHostAtom)
  // Until a host has been reached, this machine's agents stand in, so that a message can be written.
  const { agents } = stateOf(host?.own ? host.name : undefined)
  const isCutOff = isUnreachable(host)
  useEffect(() => void bridge.checkAgents({ again: false, host: host?.name }), [host?.name, isCutOff])

  const named = withoutHost(folder).trim() === '' ? '' : folder.trim()
  const found = usePlaces(named)
  const places = found?.ok ? found.value : undefined
  const wanted = { inWorktree: false, ...places?.project.defaults, ...chosen }
  const agent = findAgent(agents, wanted.agent ?? lastAgent)
  // The models that were chosen for an agent which has gone mean nothing to another.
  const defaults = agent && wanted.agent !== agent.id ? { ...wanted, ...withAgent(agent.id), ...chosen } : wanted

  const choose = useCallback((changes: Partial<ProjectDefaults>) => setChosen((old) => ({ ...old, ...changes })), [])
  const chooseProject = useCallback(
    (next: string) => {
      setFolder(next || onHost(host?.name, ''))
      setTypingFolder(next === '')
      setChosen({})
      setPlace(undefined)
    },
    [host?.name],
  )

  /** Goes to the project of the same name there, or else to the one that was used last. */
  function chooseHost(name: string | undefined): void {
    const there = recent.filter((each) => hostOf(each.folder) === name)
    const next = there.find((each) => each.name === places?.project.name) ?? there[0]
    setFolder(next?.folder ?? onHost(name, ''))
    setTypingFolder(next === undefined)
    setChosen({})
    setPlace(undefined)
  }

  function settleFolder(): void {
    if (places) setFolder(places.folder)
    setTypingFolder(false)
  }

  function typeFolder(next: string): void {
    setFolder(next)
    setPlace(undefined)
  }

  return (
    <HostContext value={host?.name}>
      <div className="page start" data-first-run={isFirstRun}>
        <div className="column">
          <div className="stack">
            {recent.length === 0 ? (
              <h1>{isFirstRun ? 'Welcome to Signalbox' : 'New session'}</h1>
            ) : (
              <h1 className="row">
                What next in <ProjectPicker folder={named} onChange={chooseProject} />
              </h1>
            )}
            {isFirstRun && (
              <p className="muted">
                Choose a folder and describe a task. The agent uses its own sign-in, and its risky steps wait for you.
              </p>
            )}
            {isTypingFolder && <FolderField folder={folder} recent={[]} onChange={typeFolder} />}
            <HostNotice host={host} />
            {found?.ok === false && !isCutOff && <p className="muted small">{found.error}</p>}
            {agent && (
              <StartComposer
                agent={agent}
                places={places}
                defaults={defaults}
                place={place}
                autoFocus={!isTypingFolder}
                onDefaults={choose}
                onPlace={setPlace}
                onHost={chooseHost}
                onStarted={settleFolder}
              />
            )}
            {agent && !isFirstRun && <NotFound agent={agent} />}
            {agent && !isFirstRun && <AvailabilityHelp agent={agent} />}
          </div>
          <WaitingList />
          <OtherStarts folder={named} isFirstRun={isFirstRun}>
            {!host && <ImportOffer />}
            {isFirstRun && (
              <AgentChoice
                agents={agents.filter(({ demo }) => !demo)}
                chosen={agent}
                onChoose={(id) => choose(withAgent(id))}
              />
            )}
          </OtherStarts>
        </div>
      </div>
    </HostContext>
  )
}
