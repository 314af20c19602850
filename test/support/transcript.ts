import { createTranscriptBuilder } from '#core/transcript/builder.ts'
import { compareItemIds } from '#core/transcript/item.ts'

/** The items that a run's lines give, in order. Lines are `{ stream, text }`, a second apart unless they have a `ts`. */
export function transcriptOf(format, lines) {
  const builder = createTranscriptBuilder(format)
  for (const [position, line] of lines.entries()) builder.add({ ts: position * 1000, ...line, position })
  return builder.take().changed.sort((a, b) => compareItemIds(a.id, b.id))
}

/** One of the console's own records, as a line for `transcriptOf`. */
export const record = (value) => ({ stream: 'console', text: JSON.stringify(value) })
