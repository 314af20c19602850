import { TOPICS, type Topic } from '#core/contract/contract.ts'
import { ok } from '#core/result.ts'
import { type AppSources, appStateOf } from './app.ts'
import type { Connection } from './connection.ts'
import type { SavedDrafts } from './drafts.ts'
import type { Handlers } from './handlers.ts'
import type { ImportTracker } from './history.ts'
import type { Services } from './services.ts'

type Sources = AppSources & Pick<Services, 'sessions' | 'workstreams' | 'planner' | 'overlaps' | 'pullRequests'>

/** Subscriptions to what every client sees alike, and the state that they start from. */
export function topicHandlers(sources: Sources, imports: ImportTracker, drafts: SavedDrafts) {
  const { store, settings, catalog, models, projects, rules, addons, sessions, workstreams, planner, overlaps } =
    sources

  /** For each topic, what starts its events and gives the functions that end them. */
  const follow: Record<Topic, (connection: Connection) => (() => void)[]> = {
    app({ outbox: { send } }) {
      const parts = [settings, catalog, sources.accounts, sources.meters, models, projects, rules, addons]
      const signals = parts.map(({ onChange }) => onChange)
      const sendState = () => send('app', appStateOf(sources), 'app')
      return [...signals, store.onProblem, store.onWarning].map((subscribe) => subscribe(sendState))
    },
    sessions: ({ outbox: { send } }) => [
      sessions.onChange((view) => send('session', view, `session ${view.id}`)),
      sessions.onRemove((id) => send('sessionRemoved', id, `session ${id}`)),
    ],
    drafts: (connection) => [
      drafts.subscribe(({ change, by }) => {
        if (by !== connection) connection.outbox.send('draft', change, `draft ${change.session} ${change.part}`)
      }),
    ],
    workstreams: ({ outbox: { send } }) => [
      workstreams.onChange((batch) => send('batch', batch, `batch ${batch.id}`)),
      workstreams.onRemove((id) => send('batchRemoved', id, `batch ${id}`)),
      planner.onChange((plan) => send('planned', plan, `plan ${plan.specsFolder}`)),
      overlaps.onChange((all) => send('overlaps', all, 'overlaps')),
    ],
    credentials: ({ outbox: { send } }) => [
      sources.pullRequests.credentials.follow((prompts) => send('credentialPrompts', prompts, 'credentials')),
    ],
    imports: ({ outbox: { send } }) => [imports.onChange((status) => send('importStatus', status, 'import'))],
  }

  return {
    subscribe({ topics }, { connection }) {
      for (const topic of TOPICS) connection.release(`topic ${topic}`)
      for (const topic of new Set(topics)) {
        const endings = follow[topic](connection)
        connection.hold(`topic ${topic}`, () => {
          for (const end of endings) end()
        })
      }
      return ok()
    },

    appState: () => ok(appStateOf(sources)),

    async snapshot() {
      const viewed = await store.read('lastViewed')
      const id = viewed.ok ? viewed.value : undefined
      const lastViewed = id !== undefined && sessions.get(id).ok ? id : null
      return ok({ app: appStateOf(sources), sessions: sessions.list(), lastViewed })
    },
  } satisfies Partial<Handlers>
}
