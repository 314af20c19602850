import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import type { Job, Workstream } from '#core/workstreams/job.ts'
import { afterRestart } from '#core/workstreams/schedule.ts'
import type { Write } from '../store/engine.ts'
import { shapedLike } from '../store/state.ts'

// A job is a few records of the store's state. Each workstream has its own, so that a change writes no other spec.

type StoredJob = Omit<Job, 'workstreams'> & { workstreams: string[] }
type ReadState = (key: string) => Promise<string | undefined>

const texts = z.array(z.string())
const storedWorkstream = shapedLike<Workstream>(
  z.object({
    spec: z.object({ id: z.string(), dependsOn: texts }),
    phase: z.string(),
    branch: z.string(),
    worktree: z.string(),
    session: z.string(),
    sideSessions: texts,
  }),
)
const jobOutline = z.object({ id: z.string(), repository: z.string(), folder: z.string(), options: z.object({}) })
const storedJob = shapedLike<StoredJob>(jobOutline.extend({ workstreams: texts }))
const shelvedJob = shapedLike<Job>(jobOutline.extend({ workstreams: z.array(storedWorkstream) }))

const put = (key: string, value?: unknown): Write => ({ op: 'state', key, value: JSON.stringify(value) ?? '' })
const keyOf = (job: string, id?: string) => (id === undefined ? `job:${job}` : `job:${job}:${id}`)

export const jobListWrite = (ids: string[]): Write => put('jobs', ids)

const shelfKeyOf = (session: string) => `cleaned-job:${session}`

/** A single session's job is put by at its cleanup, for as long as the session could go on. Without `job`, it is dropped. */
export const shelfWrite = (session: string, job?: Job): Write => put(shelfKeyOf(session), job)

export async function loadShelved(state: ReadState, session: string): Promise<Job | undefined> {
  return shelvedJob.safeParse(parseJson((await state(shelfKeyOf(session))) ?? '')).data
}

/** What turns the stored `before` into `after`. */
export function jobWrites(id: string, before: Job | undefined, after: Job | undefined): Write[] {
  const ids = after?.workstreams.map(({ spec }) => spec.id) ?? []
  const stored = new Set(before?.workstreams)
  const gone = [...stored].filter(({ spec }) => !ids.includes(spec.id))
  const changed = after?.workstreams.filter((workstream) => !stored.has(workstream)) ?? []
  return [
    put(keyOf(id), after && ({ ...after, workstreams: ids } satisfies StoredJob)),
    ...gone.map(({ spec }) => put(keyOf(id, spec.id))),
    ...changed.map((workstream) => put(keyOf(id, workstream.spec.id), workstream)),
  ]
}

/** The stored jobs, oldest first, with nothing under way. One with a record that cannot be read is left out. */
export async function loadJobs(state: ReadState, onUnreadable?: (key: string, value: string) => void): Promise<Job[]> {
  async function read<T>(key: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const stored = await state(key)
    const value = schema.safeParse(parseJson(stored ?? '')).data
    if (stored && value === undefined) onUnreadable?.(key, stored)
    return value
  }
  async function load(id: string): Promise<Job[]> {
    const job = await read(keyOf(id), storedJob)
    if (!job) return []
    const workstreams = await Promise.all(job.workstreams.map((each) => read(keyOf(id, each), storedWorkstream)))
    return workstreams.every((each) => each !== undefined) ? [afterRestart({ ...job, workstreams })] : []
  }
  const ids = (await read('jobs', texts)) ?? []
  return (await Promise.all(ids.map(load))).flat()
}
