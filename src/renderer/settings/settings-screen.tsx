import './agents.css'
import { useAtomValue } from 'jotai'
import type { FormEvent } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { THEMES } from '#core/settings.ts'
import { appAtom } from '../app/atoms.ts'
import { bridge } from '../bridge.ts'
import { Button } from '../ui/button.tsx'
import { withTilde } from '../ui/format.ts'
import { attempt } from '../ui/toast.tsx'
import { AvailabilityBadge, AvailabilityHelp, LookAgain } from './availability.tsx'

const THEME_NAMES = { system: 'Follow the system', dark: 'Dark', light: 'Light' }

function AgentSettings({ agent }: { agent: AgentInfo }) {
  const own = useAtomValue(appAtom).settings.agents[agent.id]
  function save(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    const path = String(new FormData(event.currentTarget).get('path')).trim() || undefined
    void attempt(bridge.configureAgent({ agent: agent.id, settings: { ...own, path } }))
  }
  return (
    <form className="agent stack" aria-label={agent.name} onSubmit={save}>
      <div className="row">
        <h3 className="grow">{agent.name}</h3>
        <AvailabilityBadge agent={agent} />
      </div>
      <AvailabilityHelp agent={agent} />
      <div className="row">
        <input
          key={own?.path}
          className="input mono grow"
          name="path"
          aria-label="Path"
          defaultValue={own?.path}
          placeholder={agent.availability.state === 'found' ? agent.availability.path : `The path of ${agent.command}`}
        />
        <Button type="submit">Save</Button>
      </div>
    </form>
  )
}

export function SettingsScreen() {
  const { agents, settings, settingsFile, home } = useAtomValue(appAtom)
  return (
    <div className="page">
      <div className="column">
        <header>
          <h1>Settings</h1>
          <p className="muted">
            Kept in <code>{withTilde(home, settingsFile)}</code>, which you can also edit yourself.
          </p>
        </header>
        <section className="stack">
          <h2>Theme</h2>
          <fieldset className="themes row wrap" aria-label="Theme">
            {THEMES.map((theme) => (
              <label key={theme} className="row">
                <input
                  type="radio"
                  name="theme"
                  checked={settings.theme === theme}
                  onChange={() => attempt(bridge.setTheme({ theme }))}
                />
                {THEME_NAMES[theme]}
              </label>
            ))}
          </fieldset>
        </section>
        <section className="stack">
          <div className="row">
            <h2 className="grow">Agents</h2>
            <LookAgain />
          </div>
          <div className="agents">
            {agents.map((agent) => (
              <AgentSettings key={agent.id} agent={agent} />
            ))}
          </div>
        </section>
      </div>
    </div>
  )
}
