import '../settings/agents.css'
import { useAtomValue } from 'jotai'
import { Plus } from 'lucide-react'
import { type FormEvent, useId, useState } from 'react'
import type { HostView } from '#core/contract/hosts.ts'
import { describeRoute } from '#core/host-status.ts'
import { count } from '#core/text.ts'
import { bridge } from '../../state/bridge.ts'
import { hostsAtom } from '../../state/hosts.ts'
import { sessionsAtom } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Dot } from '../../ui/dot.tsx'
import { attempt } from '../../ui/toast.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { FormFooter } from '../settings/form-footer.tsx'
import { describeHost, HostDetails } from './status.tsx'

/** About two rows of buttons. The field suggests the rest. */
const OFFERED_NAMES = 12

const EXAMPLES = { ssh: 'me@devbox', command: 'docker exec -i box' }
type Kind = keyof typeof EXAMPLES

/** The machine's own name, from the last word of the way to it. */
function nameFrom(via: string): string {
  const machine =
    via
      .trim()
      .split(/\s+/)
      .findLast((word) => !word.startsWith('-')) ?? ''
  const bare = machine.split(/[@/]/).at(-1) ?? ''
  return (/^[\d.]+$/.test(bare) ? bare : (bare.split('.')[0] ?? '')).replace(/[^\w.-]+/g, '-')
}

function HostForm({ onClose }: { onClose(): void }) {
  const [kind, setKind] = useState<Kind>('ssh')
  const [via, setVia] = useState('')
  const [name, setName] = useState('')
  const [error, setError] = useState<string>()
  const added = useAtomValue(hostsAtom).flatMap(({ settings }) => settings.ssh ?? [])
  const found = useLoaded(() => bridge.sshNames({}), 'once')
  const known = kind === 'ssh' && found?.ok ? found.value.filter((each) => !added.includes(each)) : []
  const list = useId()

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault()
    const saved = await bridge.addHost({ name: name.trim() || nameFrom(via), kind, via })
    if (saved.ok) onClose()
    else setError(saved.error)
  }

  return (
    <form className="agent-form" aria-label="New host" onSubmit={submit}>
      <label>
        Reach it by
        <select
          className="input"
          value={kind}
          onChange={({ target }) => setKind(target.value === 'ssh' ? 'ssh' : 'command')}
        >
          <option value="ssh">ssh, with your own configuration</option>
          <option value="command">A command, such as docker exec or kubectl exec</option>
        </select>
      </label>
      <label>
        {kind === 'ssh' ? 'Machine' : 'Command'}
        <input
          className="input mono"
          list={list}
          placeholder={EXAMPLES[kind]}
          spellCheck={false}
          value={via}
          onChange={({ target }) => setVia(target.value)}
          required
          // biome-ignore lint/a11y/noAutofocus: the form is opened in order to fill this in
          autoFocus
        />
      </label>
      <datalist id={list}>
        {known.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      {known.length > 0 && (
        <div className="ssh-names row wrap">
          <span className="muted small">In ~/.ssh/config:</span>
          {known.slice(0, OFFERED_NAMES).map((each) => (
            <Button key={each} look="quiet" onClick={() => setVia(each)}>
              {each}
            </Button>
          ))}
        </div>
      )}
      <label>
        Name
        <input
          className="input"
          placeholder={nameFrom(via || EXAMPLES[kind])}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </label>
      <FormFooter error={error} action="Add host" onCancel={onClose} />
    </form>
  )
}

/** Messages whose session is gone have no other place to be seen. */
function StrandedMessages({ host }: { host: HostView }) {
  const sessions = useAtomValue(sessionsAtom)
  return host.kept
    .filter(({ session, refusal }) => refusal !== undefined && !sessions.has(session))
    .map(({ id, session, text, refusal }) => (
      <div key={id} className="callout row">
        <p className="grow">
          “{text}” was not sent. <span className="muted">{refusal}</span>
        </p>
        <CopyButton text={text} label="Copy the message" />
        <Button onClick={() => attempt(bridge.withdrawMessage({ session, message: id }))}>Discard</Button>
      </div>
    ))
}

function HostEntry({ host }: { host: HostView }) {
  const { name, settings, status, kept } = host
  const [isRemoving, setRemoving] = useState(false)
  const { tone, words } = describeHost(status)
  return (
    <section className="agent stack" aria-label={name}>
      <div className="row">
        <h3>{name}</h3>
        <code className="grow ellipsis muted">{describeRoute(settings)}</code>
        <span className="availability row muted small">
          {words} <Dot tone={tone} />
        </span>
        <Button look="quiet" onClick={() => setRemoving(true)}>
          Remove
        </Button>
      </div>
      <HostDetails host={host} />
      <StrandedMessages host={host} />
      {isRemoving && (
        <Dialog
          title={`Remove ${name}?`}
          action="Remove"
          danger
          onSubmit={() => attempt(bridge.removeHost({ name }))}
          onClose={() => setRemoving(false)}
        >
          <p className="muted">
            Its sessions leave this window. They stay on that machine, and its agents go on working.
            {kept.length > 0 && ` Not sent until you add it again: ${count(kept.length, 'message')}.`}
          </p>
        </Dialog>
      )}
    </section>
  )
}

export function HostsPage() {
  const hosts = useAtomValue(hostsAtom)
  const [isAdding, setAdding] = useState(false)
  return (
    <section className="stack">
      <h2>Hosts</h2>
      <p className="muted">
        Agents on another machine use its cores, files and sign-ins, and go on when this one sleeps. Signalbox copies
        itself into your home folder there.
      </p>
      <div className="agents">
        {hosts.map((host) => (
          <HostEntry key={host.name} host={host} />
        ))}
        <div className="agent">
          {isAdding ? (
            <HostForm onClose={() => setAdding(false)} />
          ) : (
            <Button onClick={() => setAdding(true)}>
              <Plus /> Add a host
            </Button>
          )}
        </div>
      </div>
    </section>
  )
}
