import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import PQueue from 'p-queue'
import type { HostView } from '#core/contract/hosts.ts'
import { hostOf } from '#core/hosts.ts'
import type { SessionView } from '#core/session/session.ts'
import type { Settings } from '#core/settings.ts'
import { createSignal } from '#core/signal.ts'
import { writeAtomically } from '../../system/files/text-file.ts'
import type { Client } from '../client.ts'
import type { SessionMirror } from '../sessions.ts'
import type { Page } from './page-link.ts'
import type { Means } from './reconnect.ts'
import { openRemoteHost, type RemoteHost } from './remote-host.ts'
import { createRoutes, type Hosts, type Routes } from './routes.ts'

/** An upload reports its progress hundreds of times. */
const GATHER_MS = 30

/** All the hosts on other machines. Each is connected, or being tried, for as long as the settings name it. */
export interface Fleet extends Hosts {
  get(name: string): RemoteHost | undefined
  /** The host of an id or a folder, unless that is this machine. */
  hostOf(reference: string | undefined): RemoteHost | undefined
  sessions: SessionMirror
  /** The session that was viewed last, if that is on another machine. This machine's host knows only its own. */
  lastViewed(): string | undefined
  setHosts(hosts: Settings['hosts']): Promise<void>
  /** Tries at once those that wait to be tried again. */
  tryAll(): void
  /** They end when `local` closes. */
  routesFor(local: Client, page: Page): Routes
  close(): Promise<void>
}

export function createFleet(means: Means & { data: string }): Fleet {
  const hosts = new Map<string, RemoteHost>()
  const [changed, removed] = [createSignal<SessionView>(), createSignal<string>()]
  const [listChanged, viewsChanged] = [createSignal(), createSignal<HostView[]>()]
  const queue = new PQueue({ concurrency: 1 })
  const viewedFile = join(means.data, 'hosts', '.last-viewed')
  let viewed = ''
  void queue.add(async () => {
    viewed = await readFile(viewedFile, 'utf8').catch(() => '')
  })
  let gathering: NodeJS.Timeout | undefined

  const views = () => [...hosts.values()].map((host) => host.view())

  function onView(): void {
    gathering ??= setTimeout(() => {
      gathering = undefined
      viewsChanged.emit(views())
    }, GATHER_MS)
  }

  async function applyHosts(wanted: NonNullable<Settings['hosts']>): Promise<void> {
    const next = new Map(Object.entries(wanted))
    const stale = [...hosts.values()].filter((host) => !isDeepStrictEqual(host.view().settings, next.get(host.name)))
    const fresh = [...next].filter(([name]) => !hosts.has(name) || stale.some((host) => host.name === name))
    if (stale.length + fresh.length === 0) return
    for (const host of stale) {
      hosts.delete(host.name)
      const forget = !next.has(host.name)
      await host.close({ forget })
      if (forget) for (const { id } of host.snapshot().sessions) removed.emit(id)
    }
    const listeners = { onView, onSession: changed.emit, onSessionRemoved: removed.emit }
    for (const [name, settings] of fresh) hosts.set(name, await openRemoteHost(name, settings, means, listeners))
    listChanged.emit()
    onView()
  }

  const fleet: Fleet = {
    views,
    all: () => [...hosts.values()],
    get: (name) => hosts.get(name),
    hostOf: (reference) => hosts.get(hostOf(reference) ?? ''),
    onList: listChanged.subscribe,
    onViews: viewsChanged.subscribe,
    setHosts: (wanted = {}) => queue.add(() => applyHosts(wanted)),
    routesFor: (local, page) => createRoutes(local, fleet, page),

    sessions: {
      get: (id) => fleet.hostOf(id)?.session(id),
      list: () => fleet.all().flatMap((host) => host.snapshot().sessions),
      onChange: changed.subscribe,
      onRemove: removed.subscribe,
    },

    lastViewed: () => fleet.sessions.get(viewed)?.id,

    noteViewed(session) {
      const next = fleet.hostOf(session) ? session : ''
      if (next === viewed) return
      viewed = next
      void queue.add(() => writeAtomically(viewedFile, next).catch(() => {}))
    },

    tryAll() {
      for (const host of hosts.values()) {
        const { status } = host.view()
        if (status.state === 'unreachable' && status.retries) host.tryNow()
      }
    },

    close: () =>
      queue.add(async () => {
        await Promise.all(fleet.all().map((host) => host.close()))
        clearTimeout(gathering)
      }),
  }
  return fleet
}
