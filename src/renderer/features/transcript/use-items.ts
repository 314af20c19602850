import { useAtomValue } from 'jotai'
import { useEffect, useMemo, useState, useSyncExternalStore } from 'react'
import type { Anchor, Page } from '#core/contract/contract.ts'
import type { Result } from '#core/result.ts'
import { compareItemIds, type Item, type ItemId, itemId, splitItemId } from '#core/transcript/item.ts'
import { bridge } from '../../state/bridge.ts'
import { onTranscriptUpdate } from '../../state/transcript-updates.ts'
import { createRowWindow } from '../../ui/paging/row-window.ts'
import { pathOf, targetAtom } from '../search/find.ts'
import { applyPatches } from './apply-patches.ts'

/** Where the reader was in each session, so that a look elsewhere does not lose the place. */
const bookmarks = new Map<string, Anchor<ItemId> | undefined>()

function startingWith({ id }: Item): Anchor<ItemId> {
  const [position] = splitItemId(id)
  return position > 0 ? { after: itemId(position - 1, 999_999_999) } : 'start'
}

function endingWith(id: ItemId): Anchor<ItemId> {
  const [position, ordinal] = splitItemId(id)
  return { before: itemId(position, ordinal + 1) }
}

/** Whether an item's place in the list is among the rows that are loaded. */
export function covers({ rows, hasOlder, hasNewer }: Page<Item>, id: ItemId): boolean {
  const first = rows[0]
  const last = rows.at(-1)
  if (!first || !last) return false
  return (!hasOlder || compareItemIds(first.id, id) <= 0) && (!hasNewer || compareItemIds(id, last.id) <= 0)
}

/** The newest items of a session, or of one step in it, kept current. It moves to a match that is looked for. */
export function useItems(session: string, parent: ItemId | null) {
  const list = useMemo(
    () =>
      createRowWindow<Item, ItemId>(
        {
          load: (anchor) => bridge.itemPage({ session, parent, anchor }),
          idOf: (item) => item.id,
          from: startingWith,
        },
        parent === null ? bookmarks.get(session) : undefined,
      ),
    [session, parent],
  )
  useEffect(() => {
    list.open()
    const unsubscribe = onTranscriptUpdate(session, (patches) =>
      patches ? list.update((page) => applyPatches(page, parent, patches)) : list.refresh(),
    )
    return () => {
      unsubscribe()
      if (parent === null) bookmarks.set(session, list.bookmark())
    }
  }, [list, session, parent])
  const state = useSyncExternalStore(list.subscribe, list.get)

  const target = useAtomValue(targetAtom)
  useEffect(() => {
    if (target?.hit.session !== session || !state.loaded) return
    const path = pathOf(target.hit)
    const sought = path.find((_, depth) => (path[depth - 1] ?? null) === parent)
    if (sought === undefined || covers(list.get(), sought)) return
    list.setFollowing(false)
    list.jump(endingWith(sought))
  }, [list, session, parent, target, state.loaded])
  return { list, state }
}

/** All of an item of which a page holds a preview; `undefined` while it loads or is not wanted. */
export function useWholeItem(session: string, item: Item, wanted: boolean): Result<Item> | undefined {
  const [whole, setWhole] = useState<Result<Item>>()
  const { id, fullSize } = item
  useEffect(() => {
    if (!wanted || fullSize === undefined) return
    let current = true
    void bridge.wholeItem({ session, item: id }).then((loaded) => {
      if (current) setWhole(loaded)
    })
    return () => {
      current = false
    }
  }, [session, id, fullSize, wanted])
  if (fullSize === undefined) return { ok: true, value: item }
  return wanted ? whole : undefined
}
