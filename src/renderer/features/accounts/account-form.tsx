import { type FormEvent, useState } from 'react'
import type { AgentInfo } from '#core/agent.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName } from '../../state/hosts.ts'
import { FormFooter } from '../settings/form-footer.tsx'

interface Props {
  agents: AgentInfo[]
  onAdded(name: string): void
  onClose(): void
}

export function AccountForm({ agents, onAdded, onClose }: Props) {
  const host = useHostName()
  const [error, setError] = useState<string>()

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault()
    const form = new FormData(event.currentTarget)
    const typed = (field: string) => String(form.get(field)).trim()
    const account = { name: typed('name'), agent: typed('agent'), place: typed('place') || undefined }
    const added = await bridge.addAccount({ ...account, share: form.has('share'), host })
    if (added.ok) onAdded(account.name)
    else setError(added.error)
  }

  return (
    <form className="agent-form" aria-label="New account" onSubmit={submit}>
      <label>
        Name
        {/* biome-ignore lint/a11y/noAutofocus: the form is opened in order to fill this in */}
        <input className="input" name="name" placeholder="work" required autoFocus />
      </label>
      <label>
        Agent
        <select className="input" name="agent">
          {agents.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      </label>
      <label>
        Folder
        <input className="input mono" name="place" placeholder="A new one in your home folder" spellCheck={false} />
      </label>
      <div>
        <label className="dialog-option share-option">
          <input type="checkbox" name="share" defaultChecked />
          Share my settings, rules, skills and MCP servers with it
        </label>
      </div>
      <FormFooter error={error} action="Add and sign in" onCancel={onClose} />
    </form>
  )
}
