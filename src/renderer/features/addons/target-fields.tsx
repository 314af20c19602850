import { useAtomValue } from 'jotai'
import { useState } from 'react'
import type { ParserTarget } from '#core/addons/addon.ts'
import { appAtom } from '../../state/app.ts'

export function readTarget(form: FormData): ParserTarget {
  const type = form.get('type')
  return type ? { type: String(type) } : { command: String(form.get('command')) }
}

/** Asks whose output an adapter package's parser reads. */
export function TargetFields() {
  const { agents } = useAtomValue(appAtom)
  const [type, setType] = useState('')
  return (
    <fieldset className="stack">
      <p className="muted">This is an adapter package. Only its parser is used: its server code never runs.</p>
      <div className="agent-form">
        <label>
          It is for
          <select className="input" name="type" value={type} onChange={(event) => setType(event.target.value)}>
            <option value="">A new agent, with this command</option>
            {agents
              .filter(({ demo }) => !demo)
              .map(({ id, name }) => (
                <option key={id} value={id}>
                  {name} ({id})
                </option>
              ))}
          </select>
        </label>
        {type === '' && (
          <label>
            Command
            <input className="input mono" name="command" required pattern=".*\S.*" placeholder="acme --json" />
          </label>
        )}
      </div>
    </fieldset>
  )
}
