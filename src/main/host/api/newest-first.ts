import type { Anchor, Page } from '#core/contract/contract.ts'
import { ok, type Result } from '#core/result.ts'
import type { Item } from '#core/transcript/item.ts'
import type { Store } from '../store/store.ts'

interface Reach {
  /** Where to start. By default, at the session's end. */
  anchor?: Anchor<string>
  maxPages?: number
}

/** A session's top-level items, read backwards a page at a time. A failed read is the last thing that it gives. */
export async function* newestFirst(
  store: Store,
  session: string,
  { anchor = 'end', maxPages = Number.POSITIVE_INFINITY }: Reach = {},
): AsyncGenerator<Result<Item>> {
  let next = anchor
  for (let pages = 0; pages < maxPages; pages++) {
    const page: Result<Page<Item>> = await store.read('itemPage', session, null, next, false)
    if (!page.ok) return yield page
    const { rows, hasOlder }: Page<Item> = page.value
    for (const item of rows.toReversed()) yield ok(item)
    if (!hasOlder || !rows[0]) return
    next = { before: rows[0].id }
  }
}
