import { setTimeout as delay } from 'node:timers/promises'
import { createSignal } from '#core/signal.ts'
import type { Job } from '#core/workstreams/job.ts'
import type { JobView } from '#core/workstreams/view.ts'
import { setAside } from '../store/state.ts'
import { createJobRunner, type JobRunner } from './job-runner.ts'
import { jobListWrite, jobWrites, loadJobs, loadShelved, shelfWrite } from './job-store.ts'
import type { Yard } from './step.ts'

/** Sessions change many times a second, and one announcement serves a burst. */
const GATHER_MS = 30

export type Jobs = Awaited<ReturnType<typeof openJobs>>

/** All the jobs, and the news of them. */
export async function openJobs(yard: Yard) {
  const { store, sessions, rules } = yard.services
  const runners = new Map<string, JobRunner>()
  const announced = new Map<string, string>()
  const pending = new Set<string>()
  const changed = createSignal<JobView>()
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

  function track(job: Job): JobRunner {
    const runner = createJobRunner(job, yard, () => void announce(job.id))
    runners.set(job.id, runner)
    rules.share(job.folder, job.repository)
    return runner
  }

  function add(job: Job): JobRunner {
    const runner = track(job)
    void store.write(jobListWrite([...runners.keys()]), ...jobWrites(job.id, undefined, job))
    return runner
  }

  async function readState(key: string): Promise<string | undefined> {
    const read = await store.read('state', key)
    if (!read.ok) throw new Error(read.error)
    return read.value
  }
  for (const job of await loadJobs(readState, (key, value) => setAside(store, key, value))) track(job)

  function notice(session: string, tool?: string): void {
    for (const runner of runners.values()) runner.notice(session, tool)
  }
  async function unshelve(session: string): Promise<void> {
    // Most sessions have no job, and a write would leave an empty record for each.
    if (await loadShelved(readState, session).catch(() => undefined)) await store.write(shelfWrite(session))
  }
  const subscriptions = [
    sessions.onChange(({ id, activity }) => notice(id, activity)),
    sessions.onRemove(notice),
    sessions.onRemove(unshelve),
  ]

  return {
    get: (id: string) => runners.get(id),
    records: () => [...runners.values()].map((runner) => runner.job()),
    views: () => [...runners.values()].map((runner) => runner.view()).reverse(),
    onChange: changed.subscribe,
    onRemove: removed.subscribe,
    add,

    /** The job that this is an agent's session of. One that was forgotten is taken up again. */
    async recall(session: string): Promise<JobRunner | undefined> {
      const shelved = await loadShelved(readState, session)
      const owns = (runner: JobRunner) => runner.job().workstreams.some((each) => each.session === session)
      return [...runners.values()].find(owns) ?? (shelved && add(shelved))
    },

    async forget(runner: JobRunner): Promise<void> {
      const { id, workstreams } = runner.job()
      runners.delete(id)
      announced.delete(id)
      await runner.close()
      const shelved = workstreams.flatMap(({ session }) =>
        sessions.get(session).ok ? [shelfWrite(session, runner.job())] : [],
      )
      await store.write(jobListWrite([...runners.keys()]), ...jobWrites(id, runner.job(), undefined), ...shelved)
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
