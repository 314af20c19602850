import { z } from 'zod'
import type { ModelChoice } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import { readStateList, shapedLike } from '../store/state.ts'
import type { Store } from '../store/store.ts'

const modelsOfAgent = z.tuple([z.string(), z.array(shapedLike<ModelChoice>(z.object({ id: z.string() })))])

export type Models = Awaited<ReturnType<typeof loadModels>>

/** The models that each agent last listed, so that one can be chosen while no process is up. */
export async function loadModels(store: Store) {
  const stored = await readStateList(store, 'models', modelsOfAgent)
  const known = new Map<string, ModelChoice[]>(stored.ok ? stored.value : [])
  const changed = createSignal()

  return {
    of: (agent: string): ModelChoice[] => known.get(agent) ?? [],
    remember(agent: string, models: ModelChoice[]): void {
      if (JSON.stringify(known.get(agent)) === JSON.stringify(models)) return
      known.set(agent, models)
      void store.write({ op: 'state', key: 'models', value: JSON.stringify([...known]) })
      changed.emit()
    },
    onChange: changed.subscribe,
  }
}
