import { formatOf } from '#adapters/registry.ts'
import { type PastRequest, pastRequestOf } from '#core/policy/evidence.ts'
import type { ItemTable } from './item-table.ts'
import type { LogTable } from './log-table.ts'

/** Live sessions wait for a page, so it is read in a few milliseconds. */
const PAGE_STEPS = 400

export interface PastRequestPage {
  requests: PastRequest[]
  /** How many steps were read for them. */
  steps: number
  /** The log position that the next page ends before, if there is one. */
  older?: number
}

/** The requests among a session's steps before a log position, a page at a time from the newest. */
export function readPastRequests(log: LogTable, items: ItemTable, session: string, before: number): PastRequestPage {
  const imported = log.runs(session).filter(({ format }) => formatOf(format).imported)
  const isImported = (position: number) =>
    imported.some(({ first, end }) => position >= first && (end === null || position < end))
  const steps = items.stepsBefore(session, before, PAGE_STEPS)
  return {
    requests: steps.flatMap(({ step, position }) => pastRequestOf(step, isImported(position)) ?? []),
    steps: steps.length,
    older: steps.length >= PAGE_STEPS ? steps.at(-1)?.position : undefined,
  }
}
