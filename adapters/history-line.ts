import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import type { Entry } from '#core/transcript/entry.ts'
import { maybeText } from './lenient.ts'

// Agents keep each subagent's records in a file of their own. In the log they stand among the conversation's,
// each in an envelope that says whose it is.

const subagentLink = z.object({ id: z.string(), step: maybeText })
/** `step` is the id of the call that started it, if that is known. */
export type SubagentLink = z.infer<typeof subagentLink>

const envelope = z.object({ subagent: subagentLink, record: z.unknown() })
const OPENING = '{"subagent":'

const opening = ({ id, step }: SubagentLink) => `${OPENING}${JSON.stringify({ id, step })},"record":`

export const enclose = (subagent: SubagentLink, record: string): string => `${opening(subagent)}${record}}`

/** A line of a history run: its record, as JSON and as text. `undefined` if it is not JSON. */
export function readHistoryLine(line: string): { record: unknown; text: string; subagent?: SubagentLink } | undefined {
  const text = line.trimStart()
  const record = parseJson(text)
  if (record === undefined) return undefined
  const enclosed = text.startsWith(OPENING) ? envelope.safeParse(record).data : undefined
  return enclosed ? { ...enclosed, text: text.slice(opening(enclosed.subagent).length, -1) } : { record, text }
}

export function damagedLine(ts: string): Entry {
  return { kind: 'system', ts, level: 'warning', text: 'A line of the history is damaged. The Raw tab has it.' }
}

/** `Date.parse` finds a date in almost anything, so it is given only what starts like one. */
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/

/** A time with no zone is read in this machine's. */
export function timeOf(timestamp: unknown): number | undefined {
  if (timestamp === undefined || timestamp === null || timestamp === '') return undefined
  return typeof timestamp === 'string' && ISO_TIME.test(timestamp) ? Date.parse(timestamp) : Number.NaN
}
