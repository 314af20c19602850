import { isRecord } from '#core/json.ts'
import { KeyValueGrid } from '../primitives/key-value-grid.tsx'
import { Json } from './json.tsx'

/** More than a person would scan as a table. */
const MAX_ROWS = 30
/** A list or an object that is longer than this on one line is indented. */
const ONE_LINE_CHARS = 70

function show(value: unknown): string | undefined {
  if (typeof value === 'string') return value || '""'
  const line = JSON.stringify(value)
  return line && line.length > ONE_LINE_CHARS ? JSON.stringify(value, null, 2) : line
}

/** What a tool was called with, whatever its shape. */
export function Arguments({ data }: { data: unknown }) {
  if (data === undefined || data === null) return null
  const entries = isRecord(data) ? Object.entries(data) : undefined
  if (!entries || entries.length > MAX_ROWS) return <Json label="Arguments" value={data} />
  return <KeyValueGrid rows={entries.map(([label, value]) => ({ label, value: show(value) }))} />
}
