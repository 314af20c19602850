import type { Teller } from '#adapters/told-history.ts'
import type { JsonRecord } from './json-file.ts'
import type { RecordReader } from './source.ts'

/** What import needs to know of a record, from what that tells. */
export function readerOf(tell: Teller): RecordReader {
  return (value) => {
    const told = tell(value)
    if (!told) return undefined
    const { happenings, ...facts } = told
    return { ...facts, shown: happenings.length > 0 }
  }
}

/** A record that a source has put together, from what it found at that place. */
export function recordAt({ file, line }: Pick<JsonRecord, 'file' | 'line'>, value: object): JsonRecord {
  return { file, line, value, text: JSON.stringify(value) }
}
