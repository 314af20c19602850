import { mkdir } from 'node:fs/promises'
import type { AccountSupport } from '#adapters/accounts.ts'
import { type AccountInfo, DEFAULT_ACCOUNT, type SignIn } from '#core/accounts/account.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import { createSignal } from '#core/signal.ts'
import type { Paths } from '../../../system/paths.ts'
import type { SettingsFile } from '../../../system/settings/settings-file.ts'
import { probe } from '../../processes/probe.ts'
import type { Catalog, LocatedAgent } from '../catalog.ts'
import { historyHome } from '../history-home.ts'
import { accountsIn, type NamedAccount } from './folders.ts'
import { type Sharing, share, sharedPaths } from './sharing.ts'

/** Both agents answer in well under a second. */
const STATUS_DEADLINE_MS = 20_000

/** An agent, and one of its named accounts or else its default one. */
export interface Worker {
  agent: string
  account?: string
}

/** The named accounts. Signalbox knows where each is, and leaves every credential to the agent. */
export interface Accounts {
  list(): AccountInfo[]
  /** Finds one by a name as a user typed it. */
  find(typed: string): Result<NamedAccount>
  /** The name for a session's record. `typed` may be `default`. */
  choose(agent: string, typed: string): Result<string | undefined>
  /** Finds the agent's program, in order to start it under this account. */
  locate(worker: Worker, folder: string): Promise<Result<LocatedAgent, Failure>>
  /** Likewise, but with no key from the environment, even if the account is signed out. */
  locateAlone(account: NamedAccount): Promise<Result<LocatedAgent, Failure>>
  /** What the account would share with its agent's default one. */
  sharingOf(account: NamedAccount): Promise<Sharing>
  /** Asks each account's agent who is signed in. */
  check(): Promise<void>
  problem(): string | undefined
  onChange(listener: () => void): () => void
}

interface AccountNeeds {
  settings: SettingsFile
  catalog: Catalog
  paths: Paths
}

const withVariables = (agent: LocatedAgent, variables: Record<string, string | undefined>): LocatedAgent => ({
  ...agent,
  environment: (overrides) => agent.environment({ ...variables, ...overrides }),
})

function withoutKeys(agent: LocatedAgent): LocatedAgent {
  const keys = agent.adapter.accounts?.keyVariables ?? []
  return { ...withVariables(agent, Object.fromEntries(keys.map((name) => [name, undefined]))), usesSignIn: true }
}

async function askStatus(agent: LocatedAgent, { status }: AccountSupport, before: string[] = []): Promise<SignIn> {
  const { executable, environment } = withoutKeys(agent)
  const ended = await probe(
    executable.file,
    [...executable.args, ...before, ...status.args],
    environment(),
    STATUS_DEADLINE_MS,
  )
  return ended.type === 'exited' ? status.read(ended) : { state: 'unknown', detail: 'The agent did not answer.' }
}

const askWhoIsSignedIn = (agent: LocatedAgent, support: AccountSupport): Promise<SignIn> =>
  askStatus(agent, support, support.withoutSettingsKeys)

export function createAccounts({ settings, catalog, paths }: AccountNeeds): Accounts {
  const changed = createSignal()
  /** By folder. */
  const learned = new Map<string, Partial<Pick<AccountInfo, 'signIn' | 'keepsOwn'>>>()
  const all = () => accountsIn(settings.current(), paths.home)
  const usable = () => all().filter(({ agent }) => catalog.adapterOf(agent)?.accounts)

  function learn({ folder }: NamedAccount, facts: Partial<Pick<AccountInfo, 'signIn' | 'keepsOwn'>>): void {
    const before = learned.get(folder)
    learned.set(folder, { ...before, ...facts })
    if (JSON.stringify(learned.get(folder)) !== JSON.stringify(before)) changed.emit()
  }

  function find(typed: string): Result<NamedAccount> {
    const known = usable()
    const found =
      known.find(({ name }) => name === typed) ?? known.find(({ name }) => name.toLowerCase() === typed.toLowerCase())
    if (found) return ok(found)
    const names = [DEFAULT_ACCOUNT, ...known.map(({ name }) => name)].join(', ')
    return fail(`There is no account “${typed}”. Choose one of ${names}, or add it in Settings.`, 'not-found')
  }

  function choose(agent: string, typed: string): Result<string | undefined> {
    if (typed.toLowerCase() === DEFAULT_ACCOUNT) return ok(undefined)
    const found = find(typed)
    if (!found.ok) return found
    const { name, agent: owner } = found.value
    return owner === agent ? ok(name) : fail(`The account “${name}” is one of ${owner}, not of ${agent}.`)
  }

  async function sharingOf({ agent, folder }: NamedAccount): Promise<Sharing> {
    const { ownTerminal, accounts } = catalog.adapterOf(agent) ?? {}
    if (!ownTerminal || !accounts) throw new Error(`${agent} has no accounts.`)
    const env = { ...(await catalog.loginEnvironment()), ...catalog.definitions()[agent]?.env }
    const from = historyHome(ownTerminal.history, { env, folder: paths.home, home: paths.home })
    return { from, to: folder, names: accounts.shared }
  }

  /** Gets the account's folder ready, and points the agent at it. */
  async function inFolder(account: NamedAccount, folder: string): Promise<Result<LocatedAgent, Failure>> {
    const located = await catalog.locate(account.agent, folder)
    if (!located.ok) return located
    const variable = located.value.adapter.ownTerminal?.history.home.variable ?? ''
    const agent = withVariables(located.value, { [variable]: account.folder })
    try {
      await mkdir(account.folder, { recursive: true, mode: 0o700 })
      if (!account.share) return ok(agent)
      const sharing = await sharingOf(account)
      learn(account, { keepsOwn: await share(sharing) })
      return ok({ ...agent, sharing: { from: sharing.from, paths: sharedPaths(sharing) } })
    } catch (error) {
      const message = `The folder of the account “${account.name}” cannot be made ready: ${messageOf(error)}`
      return fail({ kind: 'no-start', message })
    }
  }

  /** A key in the environment or in settings would win over the sign-in, so only an account with none is left it. */
  async function withRightKey(account: NamedAccount, agent: LocatedAgent): Promise<LocatedAgent> {
    const support = agent.adapter.accounts
    const key = support?.keyVariables.find((name) => agent.environment()[name])
    if (!support || (key === undefined && !support.withoutSettingsKeys)) return agent
    const signIn = await askWhoIsSignedIn(agent, support)
    learn(account, { signIn })
    if (signIn.state !== 'signed-out') return withoutKeys(agent)
    if (key === undefined && (await askStatus(agent, support)).state !== 'signed-in') return agent
    const used = key ?? 'the key in its settings'
    return { ...agent, warning: `The account “${account.name}” is not signed in, so the agent uses ${used}.` }
  }

  async function check(account: NamedAccount): Promise<void> {
    const located = await inFolder(account, paths.home)
    const support = located.ok ? located.value.adapter.accounts : undefined
    if (!located.ok) learn(account, { signIn: { state: 'unknown', detail: located.error.message } })
    else if (support) learn(account, { signIn: await askWhoIsSignedIn(located.value, support) })
  }

  return {
    find,
    choose,
    sharingOf,
    onChange: changed.subscribe,

    list: () =>
      usable().map(({ name, agent, folder, share: shares = false }) => {
        const { signIn, keepsOwn = [] } = learned.get(folder) ?? {}
        return { name, agent, folder, shares, signIn, keepsOwn: shares ? keepsOwn : [] }
      }),

    async locate({ agent, account: name }, folder) {
      if (name === undefined) return catalog.locate(agent, folder)
      const account = usable().find((each) => each.name === name && each.agent === agent)
      if (!account) {
        const message = `There is no account “${name}” any more. Add it in Settings again, or go on with another agent.`
        return fail({ kind: 'no-start', message })
      }
      const located = await inFolder(account, folder)
      return located.ok ? ok(await withRightKey(account, located.value)) : located
    },

    async locateAlone(account) {
      const located = await inFolder(account, paths.home)
      return located.ok ? ok(withoutKeys(located.value)) : located
    },

    async check() {
      await Promise.all(usable().map(check))
    },

    problem() {
      const able = catalog.list().flatMap(({ id }) => (catalog.adapterOf(id)?.accounts ? id : []))
      const wrong = all().find(({ agent }) => !able.includes(agent))
      return wrong && `In settings, the account “${wrong.name}” needs one of these agents: ${able.join(', ')}.`
    },
  }
}
