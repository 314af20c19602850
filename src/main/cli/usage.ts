import { DEFAULT_ACCOUNT } from '#core/accounts/account.ts'
import { describeWindow, isCurrent, type Meter } from '#core/accounts/limits.ts'
import { describeCost, lastDays, totalOf, type UsageRow } from '#core/usage/usage.ts'
import type { Paths } from '../system/paths.ts'
import { print, printJson, table } from './output.ts'
import { withReader } from './stored.ts'

const isoTime = (time: number | undefined) => (time === undefined ? null : new Date(time).toISOString())
const localTime = (time: number | undefined) => (time === undefined ? '' : new Date(time).toLocaleString())

/** A window of a plan, as scripts see it. These names are public. */
function describeLimit({ agent, account, window, usedPercent, resetsAt, reportedAt }: Meter) {
  return {
    agent,
    account: account ?? null,
    window,
    usedPercent,
    resetsAt: isoTime(resetsAt),
    reportedAt: isoTime(reportedAt),
  }
}

/** Likewise, what was used. */
function describeDay({ day, project, agent, model, account, costUsd, cost, ...tokens }: UsageRow) {
  const by = { project: project.folder, agent, model: model ?? null, account: account ?? null }
  return { day, ...by, ...tokens, costUsd: cost === 'unknown' ? null : costUsd, cost }
}

function limitTable(meters: Meter[]): string {
  const rows = meters.map(({ agent, account = DEFAULT_ACCOUNT, window, usedPercent, resetsAt, reportedAt }) => [
    ...[agent, account, describeWindow(window)],
    ...[`${Math.floor(usedPercent)}%`, localTime(resetsAt), localTime(reportedAt)],
  ])
  return table([['AGENT', 'ACCOUNT', 'WINDOW', 'USED', 'RESETS', 'AS OF'], ...rows])
}

function figuresOf(rows: UsageRow[]): string[] {
  const total = totalOf(rows)
  const tokens = [total.inputTokens, total.cachedTokens, total.outputTokens]
  return [...tokens.map((count) => count.toLocaleString('en')), describeCost(total)]
}

function dayTable(used: UsageRow[]): string {
  const rows = used.map((row) => {
    const { day, project, agent, model = '', account = DEFAULT_ACCOUNT } = row
    return [day, project.name, agent, model, account, ...figuresOf([row])]
  })
  const heading = ['DAY', 'PROJECT', 'AGENT', 'MODEL', 'ACCOUNT', 'IN', 'CACHED', 'OUT', 'COST']
  return table([heading, ...rows, ['Total', '', '', '', '', ...figuresOf(used)]])
}

export function showUsage(paths: Paths, { json, days }: { json: boolean; days?: number }): Promise<number> {
  return withReader(paths, async (reader) => {
    const now = Date.now()
    const meters = reader.meters().filter((meter) => isCurrent(meter, now))
    const used = reader.spending(days === undefined ? undefined : lastDays(days, now)[0])
    if (json) await printJson({ limits: meters.map(describeLimit), days: used.map(describeDay) })
    else {
      if (meters.length > 0) await print(`${limitTable(meters)}\n`)
      await print(used.length > 0 ? dayTable(used) : 'No agent has reported any usage.\n')
    }
    return 0
  })
}
