import type { Format } from '#core/transcript/entry.ts'
import { plainText } from '#core/transcript/plain-text.ts'
import type { Adapter } from './adapter.ts'
import { claudeAdapter } from './claude/index.ts'

export const builtInAdapters: readonly Adapter[] = [claudeAdapter]

const formats = builtInAdapters.map(({ format }) => format)

/** A run in a format that this release does not know still reads, as plain text. */
export function formatOf(id: string): Format {
  return formats.find((format) => format.id === id) ?? plainText
}
