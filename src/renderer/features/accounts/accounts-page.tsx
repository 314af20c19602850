import '../settings/agents.css'
import './accounts.css'
import { useAtomValue } from 'jotai'
import { Plus } from 'lucide-react'
import { useEffect, useState } from 'react'
import { type AccountInfo, type SignIn, withAccount } from '#core/accounts/account.ts'
import { bridge } from '../../state/bridge.ts'
import { useHostName, useHostState } from '../../state/hosts.ts'
import { meteredAccountsAtom } from '../../state/meters.ts'
import { useAgent } from '../../state/sessions.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Dot, type Tone } from '../../ui/dot.tsx'
import { withTilde } from '../../ui/format.ts'
import { attempt } from '../../ui/toast.tsx'
import { announcePalette } from '../terminal/announce-palette.ts'
import { TerminalPane } from '../terminal/terminal-pane.tsx'
import { AccountForm } from './account-form.tsx'
import { MeterList } from './meters.tsx'

const STATES: Record<SignIn['state'], { tone: Tone; words: string }> = {
  'signed-in': { tone: 'ok', words: 'Signed in' },
  'signed-out': { tone: 'waiting', words: 'Signed out' },
  unknown: { tone: 'bad', words: 'Not known' },
}

/** The agent's own sign-in. Its last screen stays until it is closed, since that says what went wrong. */
function SignInTerminal({ account, agent, onClose }: { account: string; agent: string; onClose(): void }) {
  const host = useHostName()
  const [terminal, setTerminal] = useState<string>()
  useEffect(() => {
    const starting = announcePalette().then(() => attempt(bridge.signInToAccount({ name: account, host })))
    void starting.then((started) => (started.ok ? setTerminal(started.value) : onClose()))
    return () =>
      void starting.then((started) => (started.ok ? bridge.endSignIn({ terminal: started.value }) : undefined))
  }, [account, host])
  return <div className="sign-in">{terminal && <TerminalPane id={terminal} guest={agent} label="Sign-in" />}</div>
}

interface EntryProps {
  account: AccountInfo
  isSigningIn: boolean
  onSigningIn(is: boolean): void
}

function AccountEntry({ account, isSigningIn, onSigningIn }: EntryProps) {
  const { name, agent, folder, shares, keepsOwn, signIn } = account
  const host = useHostName()
  const place = withTilde(useHostState().home, folder)
  const agentName = useAgent(agent).name
  const metered = useAtomValue(meteredAccountsAtom).find((each) => each.host === host && each.account === name)
  const [isRemoving, setRemoving] = useState(false)
  const { tone, words } = signIn ? STATES[signIn.state] : ({ tone: 'idle', words: 'Asking…' } as const)
  return (
    <section className="agent stack" aria-label={name}>
      <div className="row">
        <h3>{withAccount(agentName, name)}</h3>
        <code className="grow ellipsis muted">{place}</code>
        <Button onClick={() => onSigningIn(!isSigningIn)}>{isSigningIn ? 'Close the terminal' : 'Sign in'}</Button>
        <Button look="quiet" onClick={() => setRemoving(true)}>
          Remove
        </Button>
      </div>
      <p className="row muted small" role="status">
        <Dot tone={tone} /> {signIn?.detail ? `${words}: ${signIn.detail}` : words}
      </p>
      {isSigningIn && <SignInTerminal account={name} agent={agentName} onClose={() => onSigningIn(false)} />}
      {metered && <MeterList windows={metered.windows} />}
      <label className="row">
        <input
          type="checkbox"
          checked={shares}
          onChange={({ target }) => attempt(bridge.shareWithAccount({ name, share: target.checked, host }))}
        />
        Share my settings, rules, skills and MCP servers with it
      </label>
      {keepsOwn.length > 0 && <p className="callout">Not shared, because it has its own: {keepsOwn.join(', ')}</p>}
      {isRemoving && (
        <Dialog
          title={`Remove ${name}?`}
          action="Remove"
          danger
          onSubmit={() => attempt(bridge.removeAccount({ name, host }))}
          onClose={() => setRemoving(false)}
        >
          <p className="muted">
            Its sessions can go on only with another agent until you add it again. {place} stays, with its sign-in and
            its history, and is no longer hidden from confined agents.
          </p>
        </Dialog>
      )}
    </section>
  )
}

export function AccountsPage() {
  const host = useHostName()
  const { accounts, agents } = useHostState()
  const [isAdding, setAdding] = useState(false)
  const [signingIn, setSigningIn] = useState<string>()
  const folders = accounts.map(({ folder }) => folder).join()
  useEffect(() => void bridge.checkAccounts({ host }), [host, folders])

  function signInToNew(name: string): void {
    setAdding(false)
    setSigningIn(name)
  }

  return (
    <section className="stack">
      <h2>Accounts</h2>
      <p className="muted">
        Claude Code and Codex can each have more sign-ins than the default one. You sign in with the agent’s own
        command, and Signalbox never sees the credential.
      </p>
      <div className="agents">
        {accounts.map((account) => (
          <AccountEntry
            key={account.name}
            account={account}
            isSigningIn={signingIn === account.name}
            onSigningIn={(is) => setSigningIn(is ? account.name : undefined)}
          />
        ))}
        <div className="agent">
          {isAdding ? (
            <AccountForm
              agents={agents.filter(({ hasAccounts }) => hasAccounts)}
              onAdded={signInToNew}
              onClose={() => setAdding(false)}
            />
          ) : (
            <Button onClick={() => setAdding(true)}>
              <Plus /> Add an account
            </Button>
          )}
        </div>
      </div>
    </section>
  )
}
