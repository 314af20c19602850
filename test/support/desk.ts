import { expect, onTestFinished } from 'vitest'
import { hostOf } from '#core/hosts.ts'
import { createSignal } from '#core/signal.ts'
import { createFleet } from '#main/client/routing/fleet.ts'
import { applyPatches } from '#renderer/features/transcript/apply-patches.ts'
import { createRowWindow } from '#renderer/ui/paging/row-window.ts'
import { serveContract } from './contract.ts'
import { BASIC_ENV, builtBundle, must } from './far-host.ts'

/**
 * What the desktop and one page would be, for the local `services` and these hosts. The page keeps its sessions as the
 * window does. `must` and `call` take a page's calls.
 */
export async function openDesk(services, hosts, timing = {}) {
  const local = await (await serveContract(services))()
  await local.must('subscribe', { topics: ['sessions'] })
  const fleet = createFleet({
    data: services.paths.data,
    bundle: await builtBundle(),
    environment: async () => BASIC_ENV,
    timing: { firstPauseMs: 20, longestPauseMs: 200, ...timing },
  })
  await fleet.setHosts(hosts)
  const sessions = new Map()
  const events = createSignal()
  const heard = []

  function send(name, payload) {
    if (name === 'session') sessions.set(payload.id, payload)
    if (name === 'sessionRemoved') sessions.delete(payload)
    if (name === 'hostSnapshot') {
      for (const id of sessions.keys()) if (hostOf(id) === payload.host) sessions.delete(id)
      for (const session of payload.sessions) sessions.set(session.id, session)
    }
    heard.push({ name, payload })
    events.emit({ name, payload })
  }
  local.onAny(({ name, payload }) => send(name, payload))
  const routes = fleet.routesFor(local, { send })
  const call = (name, input = {}, host = undefined) => routes.forward(name, input, host)
  const close = async () => Promise.all([local.close(), fleet.close()])
  onTestFinished(close)
  const view = (name = 'devbox') => fleet.get(name).view()

  return {
    fleet,
    sessions,
    call,
    close,
    view,
    onEvent: events.subscribe,
    must: async (...args) => must(await call(...args)),
    heard: (wanted) => heard.filter(({ name }) => name === wanted).map(({ payload }) => payload),
    reaches: (state, name) => expect.poll(() => view(name).status, { interval: 10 }).toMatchObject({ state }),

    /** Gives the rows of a session, kept by the window's own code. */
    async follow(session) {
      const load = (anchor) => call('itemPage', { session, parent: null, anchor })
      const list = createRowWindow({ load, idOf: ({ id }) => id, from: () => 'start' })
      events.subscribe(({ name, payload }) => {
        if (name !== 'transcript') return
        void call('nextUpdates')
        if (payload.patches) list.update((page) => applyPatches(page, null, payload.patches))
        else list.refresh()
      })
      await call('watch', { sessions: [session] })
      list.open()
      return () => list.get().rows
    },
  }
}
