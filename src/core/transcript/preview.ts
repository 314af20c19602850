import { head } from '../text.ts'
import type { Item, ItemPatch, StepItem } from './item.ts'
import type { ItemChanges } from './ledger.ts'

/** A model's reply is read as it streams, so it is never cut in practice. */
const REPLY_CHARS = 512_000
/** A pasted log or one huge line of output shows its start, and the rest on request. */
const TEXT_CHARS = 8000
/** Enough of each field for a step's title. Its card loads the whole item. */
const FIELD_CHARS = 500
/** No title needs a result's text, so a step that is cut anyway keeps less of that. */
const RESULT_CHARS = 100
const FIELD_ENTRIES = 20
const FIELD_DEPTH = 8

function textLimit(item: Item): number {
  return item.kind === 'assistant' || item.kind === 'thinking' || 'artifacts' in item ? REPLY_CHARS : TEXT_CHARS
}

/** Shortens every string, list and record in a value, keeping its shape. */
function clip<T>(value: T, onCut: () => void, chars?: number, depth?: number): T
function clip(value: unknown, onCut: () => void, chars = FIELD_CHARS, depth = 0): unknown {
  if (typeof value === 'string') {
    if (value.length > FIELD_CHARS) onCut()
    return head(value, chars)
  }
  if (typeof value !== 'object' || value === null) return value
  const room = depth < FIELD_DEPTH ? FIELD_ENTRIES : 0
  const entries = Array.isArray(value) ? value : Object.keys(value)
  if (entries.length > room) onCut()
  if (Array.isArray(value)) return value.slice(0, room).map((element) => clip(element, onCut, chars, depth + 1))
  const fields = Object.entries(value).slice(0, room)
  return Object.fromEntries(fields.map(([key, field]) => [key, clip(field, onCut, chars, depth + 1)]))
}

/** A short copy of a big item. */
export function shortened(item: Item): Item | undefined {
  let cut = false
  const onCut = () => {
    cut = true
  }
  let preview: Item = item
  if (item.kind === 'step') {
    preview = { ...item, action: clip(item.action, onCut), observation: clip(item.observation, onCut, RESULT_CHARS) }
  } else if (item.text !== undefined) {
    preview = { ...item, text: head(item.text, textLimit(item)) }
    if (item.text.length > textLimit(item)) onCut()
    if (preview.kind === 'user') {
      preview.attachments &&= clip(preview.attachments, onCut)
      preview.skills &&= clip(preview.skills, onCut)
    }
  }
  return cut ? preview : undefined
}

/** Whether a preview's command or address may be only the start of the real one. */
export function mayHaveCutAction({ action, fullSize }: StepItem): boolean {
  const text = action && ('url' in action ? action.url : 'command' in action && action.command)
  // A cut never splits a character, so it can be one short.
  return fullSize !== undefined && typeof text === 'string' && text.length >= FIELD_CHARS - 1
}

/** The item itself if it is small; otherwise a short copy with `fullSize` set. */
export function previewOf(item: Item): Item {
  const short = shortened(item)
  return short ? { ...short, fullSize: JSON.stringify(item).length } : item
}

/** Shows a text's growth up to the size of its preview, and says once that there is more. */
export function growthPatches(grown: ItemChanges['grown']): ItemPatch[] {
  return grown.flatMap(({ item, at, text }): ItemPatch[] => {
    if (at + text.length <= textLimit(item)) return [{ op: 'append', id: item.id, at, text }]
    return at <= textLimit(item) ? [{ op: 'put', item: previewOf(item) }] : []
  })
}
