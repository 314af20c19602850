import { arrange, type PlanView } from '#core/workstreams/plan.ts'
import type { Spec } from '#core/workstreams/spec.ts'
import type { Store } from '../../store/store.ts'

/** The last answers about a folder of specs. If they cannot be read, the user can only ask again. */
export async function loadAnswers(store: Store, specsFolder: string): Promise<PlanView> {
  const stored = await store.read('planAnswers', specsFolder)
  return stored.ok ? stored.value : { specsFolder, running: false, reviews: [] }
}

/** The specs in the order that the user last accepted, as far as their dependencies allow. */
export async function inAcceptedOrder(store: Store, specsFolder: string, specs: Spec[]): Promise<Spec[]> {
  const order = await store.read('planOrder', specsFolder)
  if (!order.ok || order.value.length === 0) return specs
  const plan = order.value.flatMap((id) => specs.find((spec) => spec.id === id) ?? [])
  return arrange(specs, plan).specs
}
