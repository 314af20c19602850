import type { DriverEvent } from '#adapters/definition.ts'
import type { HostedSession } from '#adapters/runs/host.ts'
import type { RunEvent, TurnEnd } from '#core/contract/runs.ts'
import { fail, ok } from '#core/result.ts'
import { createSessionHost } from '../sessions/hosted.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

/** A client that falls this far behind loses events. The session itself has them all. */
const MAX_WAITING_EVENTS = 10_000

const RUN_EVENTS: DriverEvent['type'][] = ['tool-started', 'tool-ended', 'said', 'usage', 'structured']
const isRunEvent = (event: DriverEvent): event is RunEvent => RUN_EVENTS.includes(event.type)

interface OpenRun {
  hosted: HostedSession
  events: RunEvent[]
  end?: TurnEnd
  /** Set while a call waits for an event. */
  wake?(): void
}

export function runHandlers({
  sessions,
  catalog,
  addons,
  paths,
}: Pick<Services, 'sessions' | 'catalog' | 'addons' | 'paths'>) {
  const host = createSessionHost(sessions, catalog, paths.home)
  const runs = new Map<string, OpenRun>()

  async function close(session: string): Promise<void> {
    const run = runs.get(session)
    runs.delete(session)
    await run?.hosted.close()
  }

  return {
    async describeAgent({ agent }) {
      if (!catalog.adapterOf(agent)) await addons.catchUp()
      const found = catalog.require(agent)
      if (!found.ok) return found
      const { id, name, capabilities = [] } = found.value
      return ok({ id, name, capabilities })
    },

    async openRun({ env, ...request }, { connection }) {
      const variables = Object.entries(env).map(([name, value]) => [name, value ?? undefined])
      const opened = await host.open({ ...request, env: Object.fromEntries(variables) })
      if (!opened.ok) return opened
      const hosted = opened.value
      const run: OpenRun = { hosted, events: [] }
      runs.set(hosted.id, run)
      const unsubscribe = hosted.onEvent((event) => {
        if (!isRunEvent(event) || (run.events.length >= MAX_WAITING_EVENTS && event.type !== 'usage')) return
        run.events.push(event)
        run.wake?.()
      })
      connection.hold(`run ${hosted.id}`, () => {
        unsubscribe()
        if (runs.has(hosted.id)) hosted.stop()
        void close(hosted.id)
      })
      return ok(hosted.id)
    },

    async advanceRun({ session, prompt }) {
      const run = runs.get(session)
      if (!run) return fail('That run is not open.', 'not-found')
      if (prompt !== undefined) {
        run.end = undefined
        void run.hosted.run(prompt).then((end) => {
          run.end = end
          run.wake?.()
        })
      }
      if (run.events.length === 0 && !run.end) {
        await new Promise<void>((resolve) => {
          run.wake = resolve
        })
      }
      return ok({ events: run.events.splice(0), end: run.end })
    },

    async closeRun({ session }, { connection }) {
      await close(session)
      return ok(connection.release(`run ${session}`))
    },
  } satisfies Partial<Handlers>
}
