import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import type { Batch, Workstream } from '#core/workstreams/batch.ts'
import { afterRestart } from '#core/workstreams/schedule.ts'
import type { Write } from '../store/engine.ts'
import { shapedLike } from '../store/state.ts'

// A batch is a few records of the store's state. Each workstream has its own, so that a change writes no other spec.

type StoredBatch = Omit<Batch, 'workstreams'> & { workstreams: string[] }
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
const batchOutline = z.object({ id: z.string(), repository: z.string(), folder: z.string(), options: z.object({}) })
const storedBatch = shapedLike<StoredBatch>(batchOutline.extend({ workstreams: texts }))
const shelvedBatch = shapedLike<Batch>(batchOutline.extend({ workstreams: z.array(storedWorkstream) }))

const put = (key: string, value?: unknown): Write => ({ op: 'state', key, value: JSON.stringify(value) ?? '' })
const keyOf = (batch: string, id?: string) => (id === undefined ? `job:${batch}` : `job:${batch}:${id}`)

export const batchListWrite = (ids: string[]): Write => put('jobs', ids)

const shelfKeyOf = (session: string) => `cleaned-job:${session}`

/** A single session's batch is put by at its cleanup, for as long as the session could go on. Without `batch`, it is dropped. */
export const shelfWrite = (session: string, batch?: Batch): Write => put(shelfKeyOf(session), batch)

export async function loadShelved(state: ReadState, session: string): Promise<Batch | undefined> {
  return shelvedBatch.safeParse(parseJson((await state(shelfKeyOf(session))) ?? '')).data
}

/** What turns the stored `before` into `after`. */
export function batchWrites(id: string, before: Batch | undefined, after: Batch | undefined): Write[] {
  const ids = after?.workstreams.map(({ spec }) => spec.id) ?? []
  const stored = new Set(before?.workstreams)
  const gone = [...stored].filter(({ spec }) => !ids.includes(spec.id))
  const changed = after?.workstreams.filter((workstream) => !stored.has(workstream)) ?? []
  return [
    put(keyOf(id), after && ({ ...after, workstreams: ids } satisfies StoredBatch)),
    ...gone.map(({ spec }) => put(keyOf(id, spec.id))),
    ...changed.map((workstream) => put(keyOf(id, workstream.spec.id), workstream)),
  ]
}

/** The stored batches, oldest first, with nothing under way. One with a record that cannot be read is left out. */
export async function loadBatches(
  state: ReadState,
  onUnreadable?: (key: string, value: string) => void,
): Promise<Batch[]> {
  async function read<T>(key: string, schema: z.ZodType<T>): Promise<T | undefined> {
    const stored = await state(key)
    const value = schema.safeParse(parseJson(stored ?? '')).data
    if (stored && value === undefined) onUnreadable?.(key, stored)
    return value
  }
  async function load(id: string): Promise<Batch[]> {
    const batch = await read(keyOf(id), storedBatch)
    if (!batch) return []
    const workstreams = await Promise.all(batch.workstreams.map((each) => read(keyOf(id, each), storedWorkstream)))
    return workstreams.every((each) => each !== undefined) ? [afterRestart({ ...batch, workstreams })] : []
  }
  const ids = (await read('jobs', texts)) ?? []
  return (await Promise.all(ids.map(load))).flat()
}
