import type { Anchor, Page } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import type { Item } from '#core/transcript/item.ts'
import type { Store } from './store.ts'

interface Reach {
  /** Where to start. By default, at the session's end. From `start` or `after` the walk goes forwards. */
  anchor?: Anchor<string>
  maxPages?: number
}

/** A session's top-level items, the nearest to the anchor first, read a page at a time. A failed read is the last thing that it gives. */
export async function* walkItems(
  store: Store,
  session: string,
  { anchor = 'end', maxPages = Number.POSITIVE_INFINITY }: Reach = {},
): AsyncGenerator<Result<Item>> {
  const isForwards = anchor === 'start' || (typeof anchor === 'object' && 'after' in anchor)
  let next = anchor
  for (let pages = 0; pages < maxPages; pages++) {
    const page: Result<Page<Item>> = await store.read('itemPage', session, null, next)
    if (!page.ok) return yield page
    const { rows, hasOlder, hasNewer }: Page<Item> = page.value
    const items: Item[] = isForwards ? rows : rows.toReversed()
    for (const item of items) yield ok(item)
    const last = items.at(-1)
    if (!last || !(isForwards ? hasNewer : hasOlder)) return
    next = isForwards ? { after: last.id } : { before: last.id }
  }
}
