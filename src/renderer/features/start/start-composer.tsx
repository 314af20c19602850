import { useSetAtom } from 'jotai'
import { type KeyboardEvent, useRef, useState } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { parseReference } from '#core/forge/addresses.ts'
import type { Places, ProjectDefaults } from '#core/project.ts'
import { titleFrom } from '#core/session/title.ts'
import { branchNameFor } from '#core/workstreams/names.ts'
import { screenAtom } from '../../state/app.ts'
import { useHostName } from '../../state/hosts.ts'
import { putSessionAtom } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { hasMod, MOD } from '../../ui/keys.ts'
import { draftOf, NEW_SESSION, useDraft } from '../composer/draft.ts'
import { MessageField } from '../composer/message-field.tsx'
import { HostPicker } from '../hosts/host-picker.tsx'
import { useReference } from '../pull-requests/use-reference.tsx'
import { DefaultsPickers } from './defaults-pickers.tsx'
import { AddAttempt, type Contender, MoreAttempts } from './more-attempts.tsx'
import { baseOf, defaultPlace, makesWorktree, type Place } from './place.ts'
import { BasePicker, PlacePicker } from './place-picker.tsx'
import { folderOf, type StartChoices, startSession } from './start-session.ts'
import { useTrust } from './trust.tsx'

const CHECKOUT: Place = { kind: 'checkout' }
const NEW_WORKTREE: Place = { kind: 'new-worktree' }

interface Props {
  agent: AgentInfo
  /** Missing while there is no folder to start in. */
  places?: Places
  defaults: ProjectDefaults
  /** The user's own choice of a place, if they have made one. */
  place?: Place
  autoFocus: boolean
  onDefaults(changes: Partial<ProjectDefaults>): void
  onPlace(place: Place): void
  onHost(host: string | undefined): void
  onStarted(): void
}

function invitationFor({ name, terminal, conversational }: AgentInfo): string {
  if (terminal) return `${name} opens in a terminal, where you type to it`
  return conversational
    ? 'Describe a task, or paste an issue or a pull request. @ for files, / for commands'
    : `A first line for ${name}, if it takes one`
}

/** The first message, with the agent and the place beside it. */
export function StartComposer({ agent, places, defaults, autoFocus, onDefaults, onPlace, ...props }: Props) {
  const setScreen = useSetAtom(screenAtom)
  const putSession = useSetAtom(putSessionAtom)
  const field = useRef<HTMLTextAreaElement>(null)
  const text = useDraft(draftOf(NEW_SESSION))
  const host = useHostName()
  const trust = useTrust()
  const reference = useReference()
  const [branch, setBranch] = useState('')
  const [added, setAdded] = useState<Contender[]>([])
  const [error, setError] = useState<string>()
  const [isStarting, setStarting] = useState(false)

  const hasPlaces = places !== undefined && places.branches.length > 0 && !agent.terminal
  const more = hasPlaces ? added : []
  const ownPlace = hasPlaces ? (props.place ?? defaultPlace(places, defaults)) : CHECKOUT
  const place = more.length > 0 ? NEW_WORKTREE : ownPlace
  const base = places && baseOf(places, defaults)
  const choices = places && { places, place, branch, more, defaults: { ...defaults, agent: agent.id } }
  const hasNoName = place.kind === 'new-worktree' && text.trim() === '' && branch.trim() === ''
  // The user's own command may be relative to the folder, so it is tried even if it was not found.
  const isAgentThere = agent.custom || agent.availability.state !== 'missing'
  const isReference = hasPlaces && parseReference(text) !== undefined
  const canStart = choices !== undefined && isAgentThere && !hasNoName && !isStarting

  async function begin(chosen: StartChoices, stays: boolean): Promise<void> {
    setStarting(true)
    const started = await startSession(chosen, !agent.terminal)
    setStarting(false)
    setError(started.ok ? undefined : started.error)
    if (!started.ok) return
    setBranch('')
    if (place.kind === 'branch') onPlace(defaultPlace(chosen.places, defaults))
    setAdded([])
    for (const session of started.value) putSession(session)
    props.onStarted()
    const [first] = started.value
    if (stays || !first) return
    setScreen(first.attempt ? { name: 'attempts', group: first.attempt.group } : { name: 'session', id: first.id })
  }

  async function fetchFromForge(chosen: StartChoices, stays: boolean): Promise<void> {
    const { folder } = chosen.places
    setStarting(true)
    const taken = await reference.take(folder, text.trim(), (pullRequest) =>
      trust.check(folder, [agent.id], () => begin({ ...chosen, pullRequest }, stays)),
    )
    setStarting(false)
    setError(taken.ok ? undefined : taken.error)
  }

  function start(stays: boolean): void {
    if (!canStart) return
    if (isReference) void fetchFromForge(choices, stays)
    else void trust.check(folderOf(choices), [agent.id, ...more.map((each) => each.agent)], () => begin(choices, stays))
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey) return
    event.preventDefault()
    start(hasMod(event.nativeEvent))
  }

  const names = places?.branches.map(({ name }) => name) ?? []
  const proposed = text.trim() === '' ? 'its branch' : branchNameFor(titleFrom(text), names)
  return (
    <>
      <MessageField
        owner={NEW_SESSION}
        recipient={{ agent: agent.id, folder: choices ? folderOf(choices) : '' }}
        field={field}
        placeholder={invitationFor(agent)}
        readOnly={agent.terminal}
        isActive
        autoFocus={autoFocus}
        onKeyDown={onKeyDown}
      >
        <DefaultsPickers
          agent={agent}
          accounts={defaults.accounts}
          model={defaults.model}
          effort={defaults.effort}
          mode={defaults.mode}
          onChange={onDefaults}
        />
        <div className="composer-actions row">
          <Button
            look="primary"
            aria-label={isReference ? undefined : 'Start session'}
            disabled={!canStart}
            onClick={() => start(false)}
          >
            {isReference ? 'Fetch' : 'Start'}
          </Button>
        </div>
      </MessageField>
      <MoreAttempts more={more} onChange={setAdded} />
      <div className="start-place row wrap">
        <HostPicker host={host} onChange={props.onHost} />
        {hasPlaces && more.length === 0 && <PlacePicker places={places} place={place} onChange={onPlace} />}
        {more.length > 0 && <span className="start-worktrees muted small">{more.length + 1} new worktrees</span>}
        {hasPlaces && base !== undefined && makesWorktree(place) && (
          <BasePicker places={places} base={base} onChange={(chosen) => onDefaults({ base: chosen })} />
        )}
        {place.kind === 'new-worktree' && (
          <input
            className="start-branch mono"
            aria-label="Branch"
            placeholder={proposed}
            spellCheck={false}
            value={branch}
            onChange={(event) => setBranch(event.target.value)}
            onKeyDown={onKeyDown}
          />
        )}
        {hasPlaces && <AddAttempt first={agent.id} more={more} onChange={setAdded} />}
        <span className="start-hint muted small">{MOD} Enter starts it and stays here</span>
      </div>
      <p className="error" role="alert">
        {error}
      </p>
      {trust.dialog}
      {reference.dialog}
    </>
  )
}
