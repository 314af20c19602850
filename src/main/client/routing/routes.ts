import { addonOperations } from '#core/contract/addons.ts'
import { toReply } from '#core/contract/calls.ts'
import type { InputOf, PageOperation } from '#core/contract/contract.ts'
import type { HostView } from '#core/contract/hosts.ts'
import { hostOf, withoutHost } from '#core/hosts.ts'
import type { Dismissed } from '#core/inbox/items.ts'
import { fail, type Reply } from '#core/result.ts'
import type { Found, SearchQuery } from '#core/search/query.ts'
import type { Client } from '../client.ts'
import { addressOf } from './address.ts'
import { mergeSearches, type SearchSource } from './merged-search.ts'
import { linkPage, type Page, type PageLink } from './page-link.ts'
import type { RemoteHost } from './remote-host.ts'

/** They are about this machine's window, or its code. */
const LOCAL_ONLY = new Set([
  ...Object.keys(addonOperations),
  ...['setTheme', 'setSafeMode', 'setEditor', 'setOpenFilesIn', 'setScreenReader', 'addHost', 'removeHost'],
])

/** The other hosts, as the routes need them. */
export interface Hosts {
  all(): RemoteHost[]
  views(): HostView[]
  /** A window has begun to show this session, of any host. */
  noteViewed(session: string): void
  /** A host has been added or removed. */
  onList(listener: () => void): () => void
  onViews(listener: (views: HostView[]) => void): () => void
}

/** Takes one page's calls to the host that each is for, and brings the page the other hosts' events. */
export interface Routes {
  /** The input must fit the operation. `host` is the one that the page has named. */
  forward(name: PageOperation, input: unknown, host?: string): Promise<Reply<unknown>>
}

type Answer = Promise<Reply<unknown>>
type OwnRoutes = { [Name in PageOperation]?: (input: InputOf<Name>, named?: string) => Answer }

interface Linked {
  host: RemoteHost
  link: PageLink
}

export function createRoutes(local: Client, hosts: Hosts, page: Page): Routes {
  const linked = new Map<string, Linked>()
  const searches = new Map<string, ReturnType<typeof mergeSearches>>()
  /** The calls that a host which is added later has to be given too. */
  const standing = new Map<PageOperation, unknown>()

  const isHost = (name: string) => linked.has(name)
  const linkedFor = (reference: string) => linked.get(hostOf(reference) ?? '')
  const links = () => [...linked.values()].map(({ link }) => link)

  function followList(): void {
    const present = hosts.all()
    for (const [name, { host, link }] of linked) {
      if (present.includes(host)) continue
      link.close()
      linked.delete(name)
      if (!present.some((other) => other.name === name))
        page.send('hostSnapshot', { host: name, sessions: [], batches: [] })
    }
    const added = present.filter(({ name }) => !linked.has(name))
    for (const host of added) linked.set(host.name, { host, link: linkPage(host, page) })
    if (added.length > 0) for (const [name, input] of standing) void forward(name, input)
  }

  /** Gives each other host its own among some ids or folders, and gives back this machine's. */
  function share(references: string[], give: (link: PageLink, own: string[]) => void): string[] {
    for (const [name, { link }] of linked)
      give(link, references.filter((each) => hostOf(each) === name).map(withoutHost))
    return references.filter((each) => !linkedFor(each))
  }

  async function byAddress(name: string, input: object, named?: string): Answer {
    const addressed = addressOf(input, isHost, named)
    if (!addressed.ok) return addressed
    const link = linked.get(addressed.value.host ?? '')?.link
    return link ? link.forward(name, addressed.value.input) : local.forward(name, input)
  }

  /** Only this machine's answer is waited for. */
  function toAll(name: string, input: object): Answer {
    for (const link of links()) void link.forward(name, input)
    return local.forward(name, input)
  }

  const linkOfView = (view: string) => links().find((link) => link.views.has(view))

  function startSearch(search: string, query: SearchQuery): Reply<ReturnType<typeof mergeSearches>> {
    const addressed = addressOf(query, isHost)
    if (!addressed.ok) return addressed
    const { host, input } = addressed.value
    const isNarrowed = query.session !== undefined || query.folder !== undefined
    const sourceOf = (name: string | undefined): SearchSource => {
      const target = linked.get(name ?? '')?.link ?? local
      const next: SearchSource['next'] = (limit, isFirst) =>
        // Each connection has checked the answer against the contract.
        target.forward('search', { search, limit, query: isFirst ? input : undefined }) as Promise<Reply<Found>>
      return { host: name, next }
    }
    const names = isNarrowed ? [host] : [undefined, ...linked.keys()]
    return { ok: true, value: mergeSearches(names.map(sourceOf)) }
  }

  const own: OwnRoutes = {
    watch(input) {
      standing.set('watch', input)
      if (input.sessions[0] !== undefined) hosts.noteViewed(input.sessions[0])
      return local.call('watch', { sessions: share(input.sessions, (link, sessions) => link.watch(sessions)) })
    },

    watchDocks(input) {
      standing.set('watchDocks', input)
      const workspaces = share(input.workspaces, (link, its) => void link.keep('watchDocks', { workspaces: its }))
      return local.call('watchDocks', { workspaces })
    },

    watchWorkbench: ({ session }) =>
      linkedFor(session)?.link.keep('watchWorkbench', { session: withoutHost(session) }) ??
      local.call('watchWorkbench', { session }),

    nextUpdates() {
      for (const link of links()) link.nextUpdates()
      return local.call('nextUpdates', {})
    },

    setTerminalPalette(input) {
      for (const link of links()) void link.keep('setTerminalPalette', input)
      return local.call('setTerminalPalette', input)
    },

    attachTerminal(input) {
      linkedFor(input.terminal)?.link.views.add(input.view)
      return byAddress('attachTerminal', input)
    },

    detachTerminal(input) {
      const link = linkOfView(input.view)
      link?.views.delete(input.view)
      return (link ?? local).forward('detachTerminal', input)
    },

    acknowledgeTerminal: (input) => (linkOfView(input.view) ?? local).forward('acknowledgeTerminal', input),
    refreshPullRequests: (input) => toAll('refreshPullRequests', input),
    refreshWork: (input) => (input.batch === undefined ? toAll : byAddress)('refreshWork', input),

    async sendPrompt(input) {
      const host = linkedFor(input.session)?.host
      return host ? toReply(await host.messages.send(input)) : local.call('sendPrompt', input)
    },

    async answerCredential({ prompt, text }) {
      const host = linkedFor(prompt)?.host
      return host ? toReply(await host.answer(prompt, text)) : local.call('answerCredential', { prompt, text })
    },

    async dismissFailure(input) {
      const dismissed = await byAddress('dismissFailure', input)
      if (dismissed.ok) linkedFor(input.session)?.host.setDismissed(dismissed.value as Dismissed)
      return dismissed
    },

    async search({ search, limit, query }) {
      const started = query && startSearch(search, query)
      if (started && !started.ok) return started
      if (started) searches.set(search, started.value)
      // One that was begun before there was another host is this machine's alone.
      const found = await (searches.get(search)?.(limit) ?? local.call('search', { search, limit }))
      if (!found.ok || found.value.done) searches.delete(search)
      return found
    },

    endSearch(input) {
      searches.delete(input.search)
      return toAll('endSearch', input)
    },

    async setBuilderKey(input, named) {
      if (named === undefined) return local.call('setBuilderKey', input)
      return fail(`No key is sent to another host. Set the key’s variable in your profile on ${named}.`, 'forbidden')
    },

    // `homes` comes from this machine's environment.
    importHistory: ({ homes: _, ...input }, named) => byAddress('importHistory', input, named),
  }

  function forward(name: PageOperation, input: unknown, named?: string): Answer {
    if (LOCAL_ONLY.has(name)) return local.forward(name, input)
    const route = own[name]
    return route ? Reflect.apply(route, undefined, [input, named]) : byAddress(name, Object(input), named)
  }

  const endings = [hosts.onList(followList), hosts.onViews((views) => page.send('hosts', views))]
  followList()
  page.send('hosts', hosts.views())
  void local.closed.then(() => {
    for (const end of endings) end()
    for (const link of links()) link.close()
  })
  return { forward }
}
