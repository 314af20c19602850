import type { ModelChoice } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import type { Store } from '../store/store.ts'

export interface Models {
  of(agent: string): ModelChoice[]
  remember(agent: string, models: ModelChoice[]): void
  onChange(listener: () => void): () => void
}

/** The models that each agent last listed, so that one can be chosen while no process is up. */
export async function loadModels(store: Store): Promise<Models> {
  const stored = await store.read('models')
  const known = new Map<string, ModelChoice[]>(stored.ok ? stored.value : [])
  const changed = createSignal()

  return {
    of: (agent: string): ModelChoice[] => known.get(agent) ?? [],
    remember(agent: string, models: ModelChoice[]): void {
      if (JSON.stringify(known.get(agent)) === JSON.stringify(models)) return
      known.set(agent, models)
      void store.write({ op: 'models', agent, models })
      changed.emit()
    },
    onChange: changed.subscribe,
  }
}
