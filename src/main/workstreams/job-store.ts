import type { Job, Workstream } from '#core/workstreams/job.ts'
import { afterRestart } from '#core/workstreams/schedule.ts'
import type { Write } from '../store/engine.ts'

// A job is a few records of the store's state. Each workstream has its own, so that a change writes no other spec.

type StoredJob = Omit<Job, 'workstreams'> & { workstreams: string[] }
type ReadState = (key: string) => Promise<string | undefined>

const put = (key: string, value?: unknown): Write => ({ op: 'state', key, value: JSON.stringify(value) ?? '' })
const keyOf = (job: string, id?: string) => (id === undefined ? `job:${job}` : `job:${job}:${id}`)

export const jobListWrite = (ids: string[]): Write => put('jobs', ids)

const shelfKeyOf = (session: string) => `cleaned-job:${session}`

/** A single session's job is put by at its cleanup, for as long as the session could go on. Without `job`, it is dropped. */
export const shelfWrite = (session: string, job?: Job): Write => put(shelfKeyOf(session), job)

export async function loadShelved(state: ReadState, session: string): Promise<Job | undefined> {
  const stored = await state(shelfKeyOf(session))
  return stored ? JSON.parse(stored) : undefined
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

/** The stored jobs, oldest first, with nothing under way. */
export async function loadJobs(state: ReadState): Promise<Job[]> {
  const read = async <T>(key: string): Promise<T> => JSON.parse((await state(key)) || '[]')
  const load = async (id: string) => {
    const job = await read<StoredJob>(keyOf(id))
    const workstreams = await Promise.all(job.workstreams.map((each) => read<Workstream>(keyOf(id, each))))
    return afterRestart({ ...job, workstreams })
  }
  return Promise.all((await read<string[]>('jobs')).map(load))
}
