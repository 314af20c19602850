import { type FormEvent, useState } from 'react'
import { KEY_VARIABLE } from '#core/builder.ts'
import type { BuilderStatus } from '#core/contract/builder.ts'
import { bridge } from '../../state/bridge.ts'
import { Button } from '../../ui/button.tsx'

function describe({ keyVariable, keySaved }: BuilderStatus): string {
  if (keyVariable) return `The key in use is ${keyVariable}, from your environment.`
  if (keySaved) return 'A key is saved for this server, encrypted with your system’s keychain.'
  return `This server has no key. A local one seldom needs any. Save one here, or set ${KEY_VARIABLE}.`
}

export function KeyForm({ status, onChange }: { status: BuilderStatus; onChange(): void }) {
  const [typed, setTyped] = useState('')
  const [error, setError] = useState<string>()

  async function set(key: string | null): Promise<void> {
    const saved = await bridge.setBuilderKey({ key })
    setError(saved.ok ? undefined : saved.error)
    if (saved.ok) setTyped('')
    onChange()
  }

  function submit(event: FormEvent): void {
    event.preventDefault()
    void set(typed)
  }

  return (
    <form className="stack" aria-label="Key" onSubmit={submit}>
      <h2>Key</h2>
      <div className="row">
        <input
          className="input mono grow"
          type="password"
          aria-label="API key"
          autoComplete="off"
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          required
        />
        <Button type="submit">Save key</Button>
        {status.keySaved && <Button onClick={() => set(null)}>Forget key</Button>}
      </div>
      <p className={`small ${error ? 'error' : 'muted'}`} role="status">
        {error ?? describe(status)}
      </p>
    </form>
  )
}
