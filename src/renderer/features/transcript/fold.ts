import { count } from '#core/text.ts'
import { familyOf, type StepFamily } from '#core/transcript/describe.ts'
import type { Item, ItemId, StepItem } from '#core/transcript/item.ts'

/** A longer run folds into several lines, so that a screen never stands for more items than are loaded. */
const GROUP_STEPS = 25

export type Row =
  | { kind: 'item'; id: ItemId; item: Item; grouped: boolean }
  | { kind: 'group'; id: ItemId; key: string; steps: StepItem[]; open: boolean }

const DEEDS: Partial<Record<StepFamily, (n: number) => string>> = {
  read: (n) => `read ${count(n, 'file')}`,
  search: (n) => `ran ${count(n, 'search', 'searches')}`,
  command: (n) => `ran ${count(n, 'command')}`,
  web: (n) => `made ${count(n, 'web request')}`,
  skill: (n) => `loaded ${count(n, 'skill')}`,
  tool: (n) => `used ${count(n, 'tool')}`,
}

function isUneventful(item: Item): item is StepItem {
  return item.kind === 'step' && item.state === 'done' && !item.refusals && familyOf(item) in DEEDS
}

/** "Read 3 files, ran 2 searches". */
export function describeGroup(steps: readonly StepItem[]): string {
  const families = Map.groupBy(steps, familyOf)
  const deeds = [...families].map(([family, members]) => DEEDS[family]?.(members.length)).join(', ')
  return deeds.charAt(0).toUpperCase() + deeds.slice(1)
}

/** Where the run of uneventful steps that starts at `from` ends. Thoughts between them go along. */
function endOfRun(items: readonly Item[], from: number): number {
  let end = from
  for (let index = from, steps = 0; steps < GROUP_STEPS; index++) {
    const item = items[index]
    if (item && isUneventful(item)) {
      steps++
      end = index + 1
    } else if (item?.kind !== 'thinking' || index === from) break
  }
  return end
}

/** The rows to draw. `disclosed` gives the user's choice for a row, if they made one. */
export function foldItems(all: readonly Item[], disclosed: (row: string) => boolean | undefined): Row[] {
  const items = all.filter(
    (item) => (item.kind !== 'assistant' && item.kind !== 'thinking') || item.text !== '' || item.artifacts,
  )
  const rows: Row[] = []
  let end = 0
  for (const [index, item] of items.entries()) {
    if (index < end) continue
    end = endOfRun(items, index)
    if (end - index < 2) {
      rows.push({ kind: 'item', id: item.id, item, grouped: false })
      continue
    }
    const members = items.slice(index, end)
    const key = `group:${item.id}`
    // A card that the user is reading must not fold away when the next step ends.
    const open = disclosed(key) ?? members.some(({ id }) => disclosed(id))
    rows.push({ kind: 'group', id: item.id, key, steps: members.filter(isUneventful), open })
    if (open) rows.push(...members.map((item): Row => ({ kind: 'item', id: item.id, item, grouped: true })))
  }
  return rows
}
