import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { ok, type Result } from '#core/result.ts'
import type { Store } from './store.ts'

/** A schema for a type that only Signalbox writes. `outline` checks the parts that its readers cannot do without. */
export const shapedLike = <T>(outline: z.ZodType): z.ZodType<T> =>
  z.custom<T>((value) => outline.safeParse(value).success)

/** The JSON value under a key of the state table. It is undefined if there is none, or if it had to be set aside. */
export async function readState<T>(store: Store, key: string, schema: z.ZodType<T>): Promise<Result<T | undefined>> {
  const stored = await store.read('state', key)
  if (!stored.ok) return stored
  if (!stored.value) return ok(undefined)
  const parsed = schema.safeParse(parseJson(stored.value))
  if (!parsed.success) setAside(store, key, stored.value)
  return ok(parsed.data)
}

/** Like `readState` for a list, of which an entry that cannot be read costs only itself. */
export async function readStateList<T>(store: Store, key: string, entry: z.ZodType<T>): Promise<Result<T[]>> {
  const stored = await readState(store, key, z.array(z.unknown()))
  if (!stored.ok) return stored
  const all = stored.value ?? []
  const readable = all.flatMap((each) => {
    const parsed = entry.safeParse(each)
    return parsed.success ? [parsed.data] : []
  })
  if (readable.length < all.length) setAside(store, key, JSON.stringify(all), JSON.stringify(readable))
  return ok(readable)
}

/** Moves a value to where no later write replaces it, and tells the user. */
export function setAside(store: Store, key: string, value: string, remainder = ''): void {
  const copy = `unreadable:${key}:${Date.now()}`
  void store.write({ op: 'state', key: copy, value }, { op: 'state', key, value: remainder })
  store.warn(
    `Signalbox could not read its record “${key}”, and goes on without it. The database keeps it as “${copy}”.`,
  )
}
