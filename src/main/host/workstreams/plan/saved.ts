import { z } from 'zod'
import { arrange, type PlanView } from '#core/workstreams/plan.ts'
import type { Spec } from '#core/workstreams/spec.ts'
import { readState, shapedLike } from '../../store/state.ts'
import type { Store } from '../../store/store.ts'

const storedAnswers = shapedLike<PlanView>(z.object({ specsFolder: z.string(), reviews: z.array(z.object({})) }))

async function load<Value>(store: Store, key: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
  const stored = await readState(store, key, schema)
  return stored.ok ? stored.value : undefined
}

async function save(store: Store, key: string, value: unknown): Promise<void> {
  await store.write({ op: 'state', key, value: JSON.stringify(value) })
}

export async function loadAnswers(store: Store, specsFolder: string): Promise<PlanView> {
  return (await load(store, `plan:${specsFolder}`, storedAnswers)) ?? { specsFolder, running: false, reviews: [] }
}

/** Only answers are kept: a call that is under way ends with the process. */
export function saveAnswers(store: Store, { specsFolder, proposal, reviews }: PlanView): Promise<void> {
  return save(store, `plan:${specsFolder}`, {
    specsFolder,
    running: false,
    proposal: proposal?.state === 'answered' ? proposal : undefined,
    reviews: reviews.filter(({ state }) => state === 'answered'),
  } satisfies PlanView)
}

export const saveOrder = (store: Store, specsFolder: string, ids: string[]): Promise<void> =>
  save(store, `plan-order:${specsFolder}`, ids)

/** The specs in the order that the user last accepted, as far as their dependencies allow. */
export async function inAcceptedOrder(store: Store, specsFolder: string, specs: Spec[]): Promise<Spec[]> {
  const order = await load(store, `plan-order:${specsFolder}`, z.array(z.string()))
  const plan = order?.flatMap((id) => specs.find((spec) => spec.id === id) ?? [])
  return plan ? arrange(specs, plan).specs : specs
}
