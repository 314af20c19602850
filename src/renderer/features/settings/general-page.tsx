import { useAtomValue } from 'jotai'
import type { FormEvent } from 'react'
import { joinWords } from '#core/command-words.ts'
import { MAX_IDLE_MINUTES } from '#core/contract/limits.ts'
import type { Settings } from '#core/settings.ts'
import { count } from '#core/text.ts'
import { appAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { whereFilesOpen } from '../../state/files.ts'
import { Button } from '../../ui/button.tsx'
import { attempt } from '../../ui/toast.tsx'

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

function EditorSection({ current, opensClicked }: { current: string; opensClicked: boolean }) {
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
      <label className="row">
        <input
          type="checkbox"
          checked={opensClicked}
          onChange={({ target }) => attempt(bridge.setOpenFilesIn({ place: target.checked ? 'editor' : 'viewer' }))}
        />
        A click on a path opens it there, instead of in the side panel
      </label>
    </form>
  )
}

function IdleSection({ current }: { current: number }) {
  function save(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault()
    void attempt(bridge.setIdleMinutes({ minutes: Number(new FormData(event.currentTarget).get('minutes')) }))
  }
  return (
    <form className="stack" aria-label="Idle agents" onSubmit={save}>
      <h2>Idle agents</h2>
      <div className="row">
        <input
          className="input minutes"
          key={current}
          type="number"
          name="minutes"
          aria-label="Idle minutes"
          defaultValue={current}
          min={Math.min(1, current)}
          max={MAX_IDLE_MINUTES}
          step="any"
          required
        />
        <Button type="submit">Save</Button>
      </div>
      <p className="muted small" role="status">
        An agent with nothing to do exits after {count(current, 'minute')}, and resumes with the next message.
      </p>
    </form>
  )
}

function AccessibilitySection({ screenReader }: { screenReader: boolean }) {
  return (
    <section className="stack">
      <h2>Accessibility</h2>
      <label className="row">
        <input
          type="checkbox"
          checked={screenReader}
          onChange={({ target }) => attempt(bridge.setScreenReader({ on: target.checked }))}
        />
        Screen reader mode
      </label>
      <p className="muted small">Terminals give their output to a screen reader, which slows fast output.</p>
    </section>
  )
}

export function GeneralPage() {
  const { settings } = useAtomValue(appAtom)
  return (
    <>
      <ThemeSection current={settings.theme} />
      <EditorSection current={joinWords(settings.editor ?? [])} opensClicked={whereFilesOpen(settings) === 'editor'} />
      <IdleSection current={settings.idleMinutes} />
      <AccessibilitySection screenReader={settings.screenReader} />
    </>
  )
}
