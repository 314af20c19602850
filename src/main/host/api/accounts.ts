import { DEFAULT_ACCOUNT } from '#core/accounts/account.ts'
import { BUILDER, DEFAULT_CONTEXT_TOKENS } from '#core/builder.ts'
import type { InputOf } from '#core/contract/contract.ts'
import { fail, ok, type Result } from '#core/result.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Worker } from '../agents/accounts/accounts.ts'
import { addAccount, setSharing } from '../agents/accounts/manage.ts'
import { draftBrief } from '../sessions/switching/brief.ts'
import type { Handlers } from './handlers.ts'
import { onStoredConversation } from './on-session.ts'
import type { Services } from './services.ts'

type Needs = Pick<
  Services,
  | 'accounts'
  | 'meters'
  | 'signIns'
  | 'settings'
  | 'catalog'
  | 'paths'
  | 'projects'
  | 'sessions'
  | 'store'
  | 'forks'
  | 'tracker'
>

/** Accounts, limits, going on with another agent or account, and what was used. */
export function accountHandlers(needs: Needs) {
  const { accounts, meters, signIns, settings, catalog, projects, sessions, store } = needs
  const inConversation = onStoredConversation(sessions, store)

  /** The smallest that the agent is known to work with. */
  function contextTokensOf(agent: string): number | undefined {
    if (agent === BUILDER) return settings.current().builder?.contextTokens ?? DEFAULT_CONTEXT_TOKENS
    const sizes = sessions.list().flatMap((each) => (each.agent === agent && each.usage.context?.size) || [])
    return sizes.length > 0 ? sizes.reduce((least, size) => Math.min(least, size)) : undefined
  }

  function findWorker(session: SessionView, wanted: InputOf<'continueWith'>): Result<Worker> {
    const { account: typed } = wanted
    const named = typed === undefined || typed.toLowerCase() === DEFAULT_ACCOUNT ? undefined : accounts.find(typed)
    if (named?.ok === false) return named
    const agent = wanted.agent ?? named?.value.agent ?? session.agent
    const adapter = catalog.require(agent)
    if (!adapter.ok) return adapter
    if (!adapter.value.conversational || adapter.value.sample)
      return fail(`${adapter.value.name} cannot take over a conversation. Choose another agent.`)
    if (typed === undefined && agent === session.agent) return ok({ agent, account: session.account })
    const account = sessions.chooseAccount(agent, session.folder, typed)
    return account.ok ? ok({ agent, account: account.value }) : account
  }

  return {
    addAccount: (account) => addAccount(needs, account),
    checkAccounts: async () => ok(await accounts.check()),
    endSignIn: ({ terminal }, { connection }) => ok(connection.release(`sign-in ${terminal}`)),
    listUsage: ({ since }) => store.unlessStalled().then(() => store.read('spending', since)),
    waitForReset: inConversation((session) => session.waitForReset()),

    async shareWithAccount({ name, share }) {
      const saved = await setSharing(needs, name, share)
      if (saved.ok) await accounts.check()
      return saved
    },

    async removeAccount({ name: typed }) {
      const account = accounts.find(typed)
      if (!account.ok) return account
      const { name, agent } = account.value
      const removed = await settings.update(['accounts', name], undefined)
      if (!removed.ok) return removed
      meters.forget(agent, name)
      for (const { folder, defaults } of projects.list()) {
        const { [agent]: own, ...others } = defaults.accounts ?? {}
        if (own === name) projects.update(folder, { defaults: { ...defaults, accounts: others } })
      }
      return ok()
    },

    async signInToAccount({ name }, { connection }) {
      const started = await signIns.start(name)
      if (started.ok) connection.hold(`sign-in ${started.value}`, () => void signIns.end(started.value))
      return started
    },

    draftBrief: inConversation(async (session, { agent }) =>
      ok(await draftBrief(needs, session.view(), contextTokensOf(agent))),
    ),

    continueWith: inConversation(async (session, input: InputOf<'continueWith'>) => {
      const problem = store.problem()
      if (problem) return fail(problem)
      const worker = findWorker(session.view(), input)
      if (!worker.ok) return worker
      const { brief, draft, prompt } = input
      const contextTokens = contextTokensOf(worker.value.agent)
      const switched = await session.switchTo({ ...worker.value, brief, draft, prompt, contextTokens })
      return switched.ok ? ok(session.view()) : switched
    }),
  } satisfies Partial<Handlers>
}
