import { z } from 'zod'
import { openHandsSource } from './openhands.ts'
import type { HistorySource } from './source.ts'

/** A file belongs to the first source that reads one of its records. */
export const SOURCES: readonly HistorySource[] = [openHandsSource]

export const WHAT_IMPORTS =
  'Give an OpenHands conversation’s folder (with events/event-00000-….json), a folder of those, or a JSON-lines file of events.'

/** Histories that are known by sight, so that the refusal can name them. */
const UNSUPPORTED = [
  { name: 'Claude Code history', record: z.object({ type: z.string(), sessionId: z.string() }) },
  {
    name: 'Codex history',
    record: z.object({ type: z.literal(['session_meta', 'response_item']), payload: z.object({}) }),
  },
  {
    name: 'history from OpenHands 0.x',
    record: z
      .object({ id: z.number() })
      .and(z.object({ action: z.string() }).or(z.object({ observation: z.string() }))),
  },
]

export function unsupportedHistory(value: unknown): string | undefined {
  return UNSUPPORTED.find(({ record }) => record.safeParse(value).success)?.name
}
