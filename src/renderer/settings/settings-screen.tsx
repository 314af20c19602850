import { useAtomValue } from 'jotai'
import type { FormEvent } from 'react'
import { joinWords } from '#core/command-words.ts'
import type { Settings } from '#core/settings.ts'
import { appAtom } from '../app/atoms.ts'
import { bridge } from '../bridge.ts'
import { Button } from '../ui/button.tsx'
import { withTilde } from '../ui/format.ts'
import { attempt } from '../ui/toast.tsx'
import { AgentsSection } from './agents-section.tsx'
import { RulesSection } from './rules-section.tsx'

const THEMES: [Settings['theme'], string][] = [
  ['system', 'Follow the system'],
  ['dark', 'Dark'],
  ['light', 'Light'],
]

function ThemeSection({ current }: { current: Settings['theme'] }) {
  return (
    <section className="stack">
      <h2>Theme</h2>
      <fieldset className="themes row wrap" aria-label="Theme">
        {THEMES.map(([theme, name]) => (
          <label key={theme} className="row">
            <input
              type="radio"
              name="theme"
              checked={current === theme}
              onChange={() => attempt(bridge.setTheme({ theme }))}
            />
            {name}
          </label>
        ))}
      </fieldset>
    </section>
  )
}

function EditorSection({ current }: { current: string }) {
  function save(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    void attempt(bridge.setEditor({ command: String(new FormData(event.currentTarget).get('editor')) }))
  }
  return (
    <form className="stack" aria-label="Editor" onSubmit={save}>
      <h2>Editor</h2>
      <div className="row">
        <input
          key={current}
          className="input mono grow"
          name="editor"
          aria-label="Editor command"
          defaultValue={current}
          placeholder="code --goto {file}:{line}"
        />
        <Button type="submit">Save</Button>
      </div>
      <p className="muted small" role="status">
        {current ? `Files open with ${current}.` : 'Files open in the first well-known editor that is installed.'}
      </p>
    </form>
  )
}

export function SettingsScreen() {
  const { settings, settingsFile, home } = useAtomValue(appAtom)
  return (
    <div className="page">
      <div className="column">
        <header>
          <h1>Settings</h1>
          <p className="muted">
            Kept in <code>{withTilde(home, settingsFile)}</code>, which you can also edit yourself.
          </p>
        </header>
        <ThemeSection current={settings.theme} />
        <AgentsSection />
        <RulesSection />
        <EditorSection current={joinWords(settings.editor ?? [])} />
      </div>
    </div>
  )
}
