import { setTimeout as delay } from 'node:timers/promises'
import { createSignal } from '#core/signal.ts'
import type { Batch } from '#core/workstreams/batch.ts'
import type { BatchView } from '#core/workstreams/view.ts'
import { setAside } from '../store/state.ts'
import { type BatchRunner, createBatchRunner } from './batch-runner.ts'
import { batchListWrite, batchWrites, loadBatches, loadShelved, shelfWrite } from './batch-store.ts'
import type { Yard } from './step.ts'

/** Sessions change many times a second, and one announcement serves a burst. */
const GATHER_MS = 30

export type Batches = Awaited<ReturnType<typeof openBatches>>

/** All the batches, and the news of them. */
export async function openBatches(yard: Yard) {
  const { store, sessions, rules } = yard.services
  const runners = new Map<string, BatchRunner>()
  const announced = new Map<string, string>()
  const pending = new Set<string>()
  const changed = createSignal<BatchView>()
  const removed = createSignal<string>()

  async function announce(id: string): Promise<void> {
    if (pending.has(id)) return
    pending.add(id)
    await delay(GATHER_MS)
    pending.delete(id)
    const view = runners.get(id)?.view()
    await store.settled()
    const text = JSON.stringify(view)
    if (!view || !runners.has(id) || announced.get(id) === text) return
    announced.set(id, text)
    changed.emit(view)
  }

  function track(batch: Batch): BatchRunner {
    const runner = createBatchRunner(batch, yard, () => void announce(batch.id))
    runners.set(batch.id, runner)
    rules.share(batch.folder, batch.repository)
    return runner
  }

  function add(batch: Batch): BatchRunner {
    const runner = track(batch)
    void store.write(batchListWrite([...runners.keys()]), ...batchWrites(batch.id, undefined, batch))
    return runner
  }

  async function readState(key: string): Promise<string | undefined> {
    const read = await store.read('state', key)
    if (!read.ok) throw new Error(read.error)
    return read.value
  }
  for (const batch of await loadBatches(readState, (key, value) => setAside(store, key, value))) track(batch)

  function notice(session: string, tool?: string): void {
    for (const runner of runners.values()) runner.notice(session, tool)
  }
  async function unshelve(session: string): Promise<void> {
    // Most sessions have no batch, and a write would leave an empty record for each.
    if (await loadShelved(readState, session).catch(() => undefined)) await store.write(shelfWrite(session))
  }
  const subscriptions = [
    sessions.onChange(({ id, activity }) => notice(id, activity)),
    sessions.onRemove(notice),
    sessions.onRemove(unshelve),
  ]

  return {
    get: (id: string) => runners.get(id),
    records: () => [...runners.values()].map((runner) => runner.batch()),
    views: () => [...runners.values()].map((runner) => runner.view()).reverse(),
    onChange: changed.subscribe,
    onRemove: removed.subscribe,
    add,

    /** The batch that this is an agent's session of. One that was forgotten is taken up again. */
    async recall(session: string): Promise<BatchRunner | undefined> {
      const shelved = await loadShelved(readState, session)
      const owns = (runner: BatchRunner) => runner.batch().workstreams.some((each) => each.session === session)
      return [...runners.values()].find(owns) ?? (shelved && add(shelved))
    },

    async forget(runner: BatchRunner): Promise<void> {
      const { id, workstreams } = runner.batch()
      runners.delete(id)
      announced.delete(id)
      await runner.close()
      const shelved = workstreams.flatMap(({ session }) =>
        sessions.get(session).ok ? [shelfWrite(session, runner.batch())] : [],
      )
      await store.write(batchListWrite([...runners.keys()]), ...batchWrites(id, runner.batch(), undefined), ...shelved)
      removed.emit(id)
    },

    async close(): Promise<void> {
      for (const unsubscribe of subscriptions) unsubscribe()
      const ended = Promise.all([...runners.values()].map((runner) => runner.close()))
      // Each step waits for the disk, and one that takes no writes must not keep the app open.
      await store.unlessStalled(ended)
    },
  }
}
