import { setTimeout as delay } from 'node:timers/promises'
import { createSignal } from '#core/signal.ts'
import type { Batch } from '#core/workstreams/batch.ts'
import { afterRestart, goesOnByItself } from '#core/workstreams/schedule.ts'
import type { BatchView } from '#core/workstreams/view.ts'
import { type BatchNeeds, type BatchRunner, batchWrite, createBatchRunner } from './batch-runner.ts'
import { restack } from './stacking.ts'

/** Sessions change many times a second, and one announcement serves a burst. */
const GATHER_MS = 30

/** All the batches. */
export interface Batches {
  get(id: string): BatchRunner | undefined
  /** Oldest first. */
  records(): Batch[]
  /** Newest first. */
  views(): BatchView[]
  /** Stores a new batch. Nothing starts until its runner is updated. */
  add(batch: Batch): BatchRunner
  /** The batch that this is an agent's session of. One that was forgotten is taken up again. */
  recall(session: string): Promise<BatchRunner | undefined>
  /** Takes a batch off the list, once its worktrees are gone. */
  forget(runner: BatchRunner): Promise<void>
  onChange(listener: (batch: BatchView) => void): () => void
  onRemove(listener: (id: string) => void): () => void
  close(): Promise<void>
}

export async function openBatches(needs: BatchNeeds): Promise<Batches> {
  const { store, sessions } = needs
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
    const runner = createBatchRunner(batch, needs, () => void announce(batch.id))
    runners.set(batch.id, runner)
    return runner
  }

  function add(batch: Batch): BatchRunner {
    const runner = track(batch)
    void store.write(batchWrite(batch))
    return runner
  }

  const stored = await store.read('batches')
  if (!stored.ok) throw new Error(stored.error)
  const views = new Map(sessions.list().map((view) => [view.id, view]))
  const viewOf = (id: string) => views.get(id)
  const paused = new Set([...views.values()].flatMap(({ id, status }) => (status === 'paused' ? id : [])))
  for (const batch of stored.value) {
    const runner = track(afterRestart(batch, viewOf))
    // A conflict's agent has no merge to go on with.
    for (const side of batch.workstreams.flatMap(({ sideSessions }) => sideSessions).filter((id) => paused.has(id))) {
      const session = sessions.get(side)
      if (session.ok) void session.value.close('stopped')
    }
    if (goesOnByItself(batch, viewOf)) void runner.update(runner.batch())
  }

  function onSessionChange(session: string, tool?: string): void {
    for (const runner of runners.values()) runner.onSessionChange(session, tool)
  }
  const subscriptions = [
    sessions.onChange(({ id, activity }) => onSessionChange(id, activity)),
    sessions.onRemove(onSessionChange),
    needs.pullRequests.followed.onChange((holder) => {
      for (const [id, runner] of runners) {
        if (!runner.batch().workstreams.some(({ worktree }) => worktree === holder)) continue
        void announce(id)
        void runner.refresh()
        void restack(needs.pullRequests, runner.batch())
      }
    }),
  ]

  return {
    get: (id: string) => runners.get(id),
    records: () => [...runners.values()].map((runner) => runner.batch()),
    views: () => [...runners.values()].map((runner) => runner.view()).reverse(),
    onChange: changed.subscribe,
    onRemove: removed.subscribe,
    add,

    async recall(session: string): Promise<BatchRunner | undefined> {
      const cleaned = await store.read('cleanedBatchOf', session)
      if (!cleaned.ok) throw new Error(cleaned.error)
      const owns = (runner: BatchRunner) => runner.batch().workstreams.some((each) => each.session === session)
      return [...runners.values()].find(owns) ?? (cleaned.value && add(cleaned.value))
    },

    async forget(runner: BatchRunner): Promise<void> {
      const { id } = runner.batch()
      runners.delete(id)
      announced.delete(id)
      await runner.close()
      await store.write({ op: 'batch-cleaned', id })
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
