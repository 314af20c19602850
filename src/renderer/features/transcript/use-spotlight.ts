import { useAtomValue } from 'jotai'
import { type RefObject, useEffect, useLayoutEffect, useRef } from 'react'
import type { Page } from '#core/contract/contract.ts'
import { compareItemIds, type Item, type ItemId } from '#core/transcript/item.ts'
import type { ListHandle } from '../../ui/paging/windowed-list.tsx'
import { findAtom, targetAtom } from '../search/find.ts'
import { spotlight } from '../search/spotlight.ts'
import type { Row } from './fold.ts'
import { covers } from './use-items.ts'

/** Marks the find bar's text in the list, and brings its current match on screen. */
export function useSpotlight(
  root: RefObject<HTMLElement | null>,
  list: RefObject<ListHandle | null>,
  page: Page<Item>,
  rows: readonly Row[],
): void {
  const text = useAtomValue(findAtom)?.text
  const target = useAtomValue(targetAtom)
  const latest = useRef({ page, rows })
  useLayoutEffect(() => {
    latest.current = { page, rows }
  })

  useEffect(() => {
    const element = root.current
    if (!element || !text) return
    function seek(item: ItemId): ItemId | undefined {
      const { page, rows } = latest.current
      if (!covers(page, item)) return undefined
      // An addon's parser makes other items of the same lines, so the nearest stands in.
      const nearest = rows.findLast(({ kind, id }) => kind === 'item' && compareItemIds(id, item) <= 0)
      const row = nearest ?? rows.find(({ kind }) => kind === 'item')
      if (row && !element?.querySelector(`[data-item="${row.id}"]`)) list.current?.toRow(rows.indexOf(row))
      return row?.id
    }
    return spotlight({ root: element, seek, leaveEnd: () => list.current?.leaveEnd() }, text, target)
  }, [root, list, text, target])
}
