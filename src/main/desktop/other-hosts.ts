import { powerMonitor } from 'electron'
import type { SessionView } from '#core/session/session.ts'
import type { Settings } from '#core/settings.ts'
import { createSignal } from '#core/signal.ts'
import type { Client } from '../client/client.ts'
import type { Fleet } from '../client/routing/fleet.ts'
import type { SessionMirror } from '../client/sessions.ts'
import { childEnvironment, readLoginEnvironment } from '../host/processes/environment.ts'
import type { Bundle } from '../system/bundle.ts'
import type { Paths } from '../system/paths.ts'
import { routePreviewsThrough } from './preview-restrictions.ts'

/** The hosts on other machines. Their code is loaded only when the settings first name one. */
export interface OtherHosts {
  fleet(): Fleet | undefined
  /** Resolves when what was last known of them has been read. It waits for no network. */
  loaded(): Promise<unknown>
  onFirstHost(listener: (fleet: Fleet) => void): () => void
  sessions: SessionMirror
  close(): Promise<void>
}

export function followOtherHosts(local: Client, first: Settings, paths: Paths, bundle: Bundle): OtherHosts {
  const [changed, removed, made] = [createSignal<SessionView>(), createSignal<string>(), createSignal<Fleet>()]
  let loading: Promise<Fleet> | undefined
  let fleet: Fleet | undefined
  const tryAll = () => fleet?.tryAll()

  async function load(hosts: Settings['hosts']): Promise<Fleet> {
    const { createFleet } = await import('../client/routing/fleet.ts')
    // An app that was started from the desktop lacks the user's PATH and key agent.
    const login = readLoginEnvironment().then(({ env }) => childEnvironment(env))
    const created = createFleet({ data: paths.data, bundle, environment: () => login })
    await created.setHosts(hosts)
    created.sessions.onChange(changed.emit)
    created.sessions.onRemove(removed.emit)
    powerMonitor.on('resume', tryAll)
    routePreviewsThrough(created)
    fleet = created
    made.emit(created)
    return created
  }

  function apply({ hosts = {} }: Settings): void {
    if (loading) void loading.then((loaded) => loaded.setHosts(hosts))
    else if (Object.keys(hosts).length > 0) loading = load(hosts)
  }
  apply(first)
  const unsubscribe = local.on('app', ({ settings }) => apply(settings))

  return {
    fleet: () => fleet,
    loaded: async () => loading,
    onFirstHost: made.subscribe,
    sessions: {
      get: (id) => fleet?.sessions.get(id),
      list: () => fleet?.sessions.list() ?? [],
      onChange: changed.subscribe,
      onRemove: removed.subscribe,
    },
    async close() {
      unsubscribe()
      if (!loading) return
      await (await loading).close()
      powerMonitor.off('resume', tryAll)
    },
  }
}
