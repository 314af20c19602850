import type { ModelChoice } from '#core/session/session.ts'
import { createSignal } from '#core/signal.ts'
import type { Store } from '../store/store.ts'

export interface Models {
  of(agent: string): ModelChoice[]
  remember(agent: string, models: ModelChoice[]): void
  defaultOf(agent: string): string | undefined
  rememberDefault(agent: string, model: string): void
  onChange(listener: () => void): () => void
}

/** The models that each agent last listed, so that one can be chosen while no process is up. */
export async function loadModels(store: Store): Promise<Models> {
  const [stored, storedDefaults] = await Promise.all([store.read('models'), store.read('defaultModels')])
  const defaults = new Map<string, string>(storedDefaults.ok ? storedDefaults.value : [])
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
    defaultOf: (agent) => defaults.get(agent),
    rememberDefault(agent, model) {
      if (defaults.get(agent) === model) return
      defaults.set(agent, model)
      void store.write({ op: 'default-model', agent, model })
      changed.emit()
    },
    onChange: changed.subscribe,
  }
}
