import { setTimeout as delay } from 'node:timers/promises'
import type { PageEvents } from '#core/contract/contract.ts'
import { onHost } from '#core/hosts.ts'
import type { Reply } from '#core/result.ts'
import type { Client } from '../client.ts'
import type { RemoteHost } from './remote-host.ts'

/** Before a page's connection is made again, if it ended while the host stayed connected. */
const AGAIN_MS = 1000

/** With these the user starts something for which git over there may need a password. */
const MAY_ASK = new Set([
  ...['cloneRepository', 'findOnForge', 'createWorktreeSession', 'startBatch', 'retryWork', 'updateWork'],
  ...['proposePullRequest', 'pushBranch', 'openPullRequest', 'mergePullRequest'],
])

/** A page, as the routes see it. */
export interface Page {
  send<Name extends keyof PageEvents>(name: Name, payload: PageEvents[Name]): void
  /** Is given each connection that is made for it. */
  onConnection?(client: Client): void
}

/** One page's connection to one other host. It is made again whenever the host is back, and then catches the page up. */
export interface PageLink {
  /** Fails at once while the host is unreachable. The input's ids are the host's own. */
  forward(name: string, input: unknown): Promise<Reply<unknown>>
  /** Like `forward`, for a call that stands until the next of its name. Each new connection is given it again. */
  keep(name: string, input: unknown): Promise<Reply<unknown>>
  watch(sessions: string[]): void
  /** The page is ready for more of its transcripts. */
  nextUpdates(): void
  /** The terminals that the page shows from this host. */
  views: Set<string>
  close(): void
}

export function linkPage(host: RemoteHost, page: Page): PageLink {
  const standing = new Map<string, unknown>()
  const views = new Set<string>()
  let watched: string[] = []
  let connecting: Promise<Reply<Client>> | undefined
  let unanswered = 0
  let isClosed = false

  const isWatched = (session: string) => watched.some((own) => onHost(host.name, own) === session)

  /** A host's other events are not for a page, or come through the desktop's own connection. */
  function passEvents(client: Client): void {
    for (const name of [
      'session',
      'sessionRemoved',
      'batch',
      'batchRemoved',
      'planned',
      'dock',
      'workbench',
    ] as const) {
      client.on(name, (payload) => page.send(name, payload))
    }
    client.on('terminal', (event) => views.has(event.view) && page.send('terminal', event))
    client.on('transcript', (update) => {
      if (!isWatched(update.session)) return
      unanswered++
      page.send('transcript', update)
    })
  }

  async function catchUp(client: Client): Promise<void> {
    void client.call('subscribe', { topics: ['sessions', 'workstreams'] })
    for (const [name, input] of standing) void client.forward(name, input)
    // What the page missed is not known, so it reads its rows and its terminals' screens again.
    for (const own of watched) page.send('transcript', { session: onHost(host.name, own), patches: null })
    const dropped = [...views]
    views.clear()
    for (const view of dropped) page.send('terminal', { view, update: { type: 'dropped' } })

    // An event that comes between the two answers is newer than the first.
    const { sessions: lastSessions, batches: lastBatches } = host.snapshot()
    const batches = new Map(lastBatches.map((batch) => [batch.id, batch]))
    const endings = [
      client.on('batch', (batch) => batches.set(batch.id, batch)),
      client.on('batchRemoved', (id) => batches.delete(id)),
    ]
    void client.call('listBatches', {}).then((listed) => {
      if (listed.ok) batches.clear()
      for (const batch of listed.ok ? listed.value : []) batches.set(batch.id, batch)
    })
    const listed = await client.call('listSessions', {})
    for (const end of endings) end()
    if (isClosed || !host.isConnected()) return
    const sessions = listed.ok ? listed.value : lastSessions
    page.send('hostSnapshot', { host: host.name, sessions, batches: [...batches.values()] })
  }

  async function connectAgainAfter(attempt: Promise<Reply<Client>>): Promise<void> {
    const connected = await attempt
    if (connected.ok) await connected.value.closed
    await delay(AGAIN_MS, undefined, { ref: false })
    if (connecting === attempt) followReach()
  }

  function disconnect(): void {
    void connecting?.then((connected) => connected.ok && connected.value.close())
    connecting = undefined
  }

  function followReach(): void {
    disconnect()
    if (!host.isConnected()) {
      page.send('hostSnapshot', host.snapshot())
      return
    }
    const attempt = host.connect().then((connected) => {
      if (!connected.ok || connecting !== attempt) return connected
      unanswered = 0
      page.onConnection?.(connected.value)
      passEvents(connected.value)
      void catchUp(connected.value)
      return connected
    })
    connecting = attempt
    void connectAgainAfter(attempt)
  }

  async function forward(name: string, input: unknown): Promise<Reply<unknown>> {
    if (MAY_ASK.has(name)) host.expectQuestions()
    const connected = (await connecting) ?? host.unreachable()
    return connected.ok ? connected.value.forward(name, input) : connected
  }

  function keep(name: string, input: unknown): Promise<Reply<unknown>> {
    standing.set(name, input)
    return forward(name, input)
  }

  const unsubscribe = host.onReach(followReach)
  if (host.isConnected()) page.send('hostSnapshot', host.snapshot())
  followReach()

  return {
    forward,
    keep,
    views,

    watch(sessions) {
      if (sessions.length + watched.length === 0) return
      watched = sessions
      unanswered = 0
      void keep('watch', { sessions })
    },

    nextUpdates() {
      if (unanswered === 0) return
      unanswered--
      void forward('nextUpdates', {})
    },

    close() {
      isClosed = true
      unsubscribe()
      disconnect()
    },
  }
}
