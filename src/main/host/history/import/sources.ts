import { z } from 'zod'
import { claudeSource } from './claude.ts'
import { codexSource } from './codex.ts'
import { geminiSource } from './gemini.ts'
import { opencodeSource } from './opencode.ts'
import { openHandsSource } from './openhands.ts'
import type { HistorySource } from './source.ts'

/** A file belongs to the first source that recognises one of its records. */
export const SOURCES: readonly HistorySource[] = [
  openHandsSource,
  codexSource,
  geminiSource,
  opencodeSource,
  claudeSource,
]

export const NO_HISTORY =
  'There is no history of Claude Code, Codex, Gemini, opencode or OpenHands here. ' +
  'Give a history file that one of them wrote, an OpenHands conversation’s folder, or a folder that holds those.'

/** Histories that are known by sight, so that the refusal can name them. */
const UNSUPPORTED = [
  { name: 'history from Codex before September 2025', record: z.object({ record_type: z.literal('state') }) },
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
