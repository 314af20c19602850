import './projects.css'
import { useSetAtom } from 'jotai'
import type { FocusEvent } from 'react'
import type { InputOf } from '#core/contract/contract.ts'
import type { Places, ProjectDefaults } from '#core/project.ts'
import { screenAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostState } from '../../state/hosts.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { withTilde } from '../../ui/format.ts'
import { Picker } from '../../ui/picker.tsx'
import { attempt } from '../../ui/toast.tsx'
import { RulesSection } from '../rules/rules-section.tsx'
import { ProjectSandbox } from '../sandbox/choice.tsx'
import { DefaultsPickers, findAgent } from '../start/defaults-pickers.tsx'
import { baseOf } from '../start/place.ts'
import { BasePicker } from '../start/place-picker.tsx'
import { usePlaces } from '../start/use-places.ts'
import { CommandFields } from './command-fields.tsx'

const PLACES = [
  { id: 'checkout', name: 'This checkout' },
  { id: 'worktree', name: 'New worktree' },
]

const update = (changes: InputOf<'updateProject'>) => attempt(bridge.updateProject(changes))

function Defaults({ places }: { places: Places }) {
  const { folder, defaults } = places.project
  const agent = findAgent(useHostState().agents, defaults.agent)
  const base = baseOf(places, defaults)
  function change(changes: Partial<ProjectDefaults>): void {
    void update({ folder, listed: true, defaults: { ...defaults, agent: agent?.id, ...changes } })
  }
  return (
    <section className="stack" aria-label="Defaults">
      <h2>New sessions start with</h2>
      <div className="project-defaults row wrap">
        {agent && <DefaultsPickers {...defaults} agent={agent} onChange={change} />}
        {base !== undefined && (
          <Picker
            label="Place"
            value={defaults.inWorktree ? 'worktree' : 'checkout'}
            choices={PLACES}
            onChange={(place) => change({ inWorktree: place === 'worktree' })}
          />
        )}
        {base !== undefined && defaults.inWorktree && (
          <BasePicker places={places} base={base} onChange={(chosen) => change({ base: chosen })} />
        )}
      </div>
      <p className="muted small">Each session that you start in the window sets these anew.</p>
    </section>
  )
}

function Details({ places }: { places: Places }) {
  const { folder, name, trusted, listed } = places.project
  const { home } = useHostState()
  const setScreen = useSetAtom(screenAtom)

  function rename({ target }: FocusEvent<HTMLInputElement>): void {
    if (target.value !== name) void update({ folder, name: target.value, listed: true })
  }

  return (
    <div className="column">
      <header className="row">
        <div className="grow">
          <h1 className="ellipsis">{name}</h1>
          <p className="ellipsis muted mono">{withTilde(home, folder)}</p>
        </div>
        <Button look="primary" onClick={() => setScreen({ name: 'start', project: folder })}>
          New session
        </Button>
      </header>
      <div className="project-fields">
        <label>
          Name
          <input key={name} className="input" defaultValue={name} maxLength={100} onBlur={rename} />
        </label>
      </div>
      <Defaults places={places} />
      <form className="stack" aria-label="Commands" onSubmit={(event) => event.preventDefault()}>
        <h2>Commands</h2>
        <CommandFields folder={folder} withRun />
      </form>
      <ProjectSandbox project={places.project} />
      <RulesSection project={folder} />
      <section className="stack" aria-label="Trust">
        <h2>Trust</h2>
        <label className="row">
          <input
            type="checkbox"
            checked={trusted}
            onChange={({ target }) => update({ folder, trusted: target.checked, listed: true })}
          />
          Its files may configure agents
        </label>
        <p className="muted small">
          An agent’s settings in a project can start programs, such as hooks and MCP servers. Without trust, you are
          asked before an agent next starts with them.
        </p>
      </section>
      <section className="stack" aria-label="Sidebar">
        <h2>Sidebar</h2>
        <label className="row">
          <input
            type="checkbox"
            checked={listed}
            onChange={({ target }) => update({ folder, listed: target.checked })}
          />
          Keep it in the sidebar when it has no session
        </label>
      </section>
    </div>
  )
}

/** A project's defaults, commands, rules and trust. */
export function ProjectScreen({ folder }: { folder: string }) {
  const places = usePlaces(folder)
  const setScreen = useSetAtom(screenAtom)
  if (!places) return null
  if (places.ok) {
    return (
      <div className="page">
        <Details places={places.value} />
      </div>
    )
  }
  async function remove(): Promise<void> {
    if ((await update({ folder, listed: false })).ok) setScreen({ name: 'start' })
  }
  return (
    <Empty title="This project cannot be opened" text={places.error}>
      <Button onClick={remove}>Remove it from the sidebar</Button>
    </Empty>
  )
}
