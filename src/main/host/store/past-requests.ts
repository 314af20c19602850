import { formatOf } from '#adapters/registry.ts'
import { type PastRequest, pastConnectionOf, pastRequestOf } from '#core/policy/evidence.ts'
import { SANDBOX_TOOL } from '#core/sandbox/refusal.ts'
import type { DecisionTable } from './decision-table.ts'
import type { ItemTable } from './item-table.ts'
import type { LogTable, Run } from './log-table.ts'
import type { RunBuilders } from './run-builders.ts'

/** Live sessions wait for a page, so it is read in a few milliseconds. */
const PAGE_STEPS = 400

export interface PastRequestPage {
  requests: PastRequest[]
  /** How many steps were read for them. */
  steps: number
  /** The log position that the next page ends before, if there is one. */
  older?: number
}

interface Tables {
  log: LogTable
  items: ItemTable
  decisions: DecisionTable
  builders: RunBuilders
}

const isIn = (runs: Run[], position: number) =>
  runs.some(({ first, end }) => position >= first && (end === null || position < end))

/**
 * The requests among a session's steps before a log position, a page at a time from the newest. The first `carried`
 * lines are another host's word for what the user allowed, and do not count.
 */
export function readPastRequests(
  { log, items, decisions, builders }: Tables,
  session: string,
  before: number,
  carried: number,
): PastRequestPage {
  const imported = log.runs(session).filter(({ format }) => formatOf(format).imported)
  // An addon's parser can show any step as the one that was allowed, so no rule is suggested on its word.
  const ofAddons = log.runs(session).filter(builders.isAddons)
  const steps = items.stepsBefore(session, before, PAGE_STEPS).filter(({ position }) => position >= carried)
  const older = steps.length >= PAGE_STEPS ? steps.at(-1)?.position : undefined
  const requests = steps
    .filter(({ position }) => !isIn(ofAddons, position))
    .flatMap(({ step, position }) => pastRequestOf(step, isIn(imported, position)) ?? [])
  // The session's connections come with its last page.
  const connections = older === undefined ? decisions.ofTool(session, SANDBOX_TOOL, PAGE_STEPS) : []
  requests.push(...connections.flatMap((decision) => pastConnectionOf(decision) ?? []))
  return { requests, steps: steps.length, older }
}
