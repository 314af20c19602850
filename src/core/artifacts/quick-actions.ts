import { readAttributes } from './opening-tag.ts'
import type { QuickAction } from './types.ts'

const QUICK_ACTION = /<bolt-quick-action(\s(?:"[^"]*"|'[^']*'|[^"'<>])*)?>([^<]*)<\/bolt-quick-action>/g
/** Far above a row of buttons. It bounds the work of the pattern. */
const MAX_BLOCK_LENGTH = 16_384

/** The suggestions inside a `<bolt-quick-actions>` block. */
export function readQuickActions(block: string): QuickAction[] {
  if (block.length > MAX_BLOCK_LENGTH) return []
  return Array.from(block.matchAll(QUICK_ACTION), ([, source = '', label = '']) => ({
    label: label.trim(),
    attributes: Object.fromEntries(readAttributes(source)),
  }))
}
