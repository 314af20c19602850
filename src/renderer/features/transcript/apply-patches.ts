import type { Page } from '#core/contract/contract.ts'
import { compareItemIds, type Item, type ItemId, type ItemPatch } from '#core/transcript/item.ts'
import { noteGrowth } from '../artifacts/growth.ts'

/** The rows of one list after some patches; the same array if none of them concern it. */
export function applyPatches(page: Page<Item>, parent: ItemId | null, patches: readonly ItemPatch[]): Item[] {
  let rows = page.rows
  for (const patch of patches) {
    if (patch.op === 'put' && (patch.item.parent ?? null) !== parent) continue
    const id = patch.op === 'put' ? patch.item.id : patch.id
    // An update is nearly always about the last few rows.
    const index = rows.findLastIndex((row) => compareItemIds(row.id, id) <= 0)
    const row = rows[index]
    if (patch.op === 'append') {
      if (row?.id !== id || row.kind === 'step' || row.text === undefined) continue
      // A page that was read after the patch was made has the text already.
      const known = row.text.length - patch.at
      if (known < 0 || known >= patch.text.length) continue
      const added = patch.text.slice(known)
      const grown = { ...row, text: row.text + added }
      noteGrowth(row, grown, added)
      rows = rows.with(index, grown)
    } else if (row?.id === id) {
      rows = rows.with(index, patch.item)
    } else if (!(index === -1 && page.hasOlder) && !(index === rows.length - 1 && page.hasNewer)) {
      rows = rows.toSpliced(index + 1, 0, patch.item)
    }
  }
  return rows
}
