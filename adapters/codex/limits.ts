import { type LimitWindow, tightestOf, windowOfMinutes } from '#core/accounts/limits.ts'
import type { DriverEvent } from '../definition.ts'
import type { ParamsOf, TurnError } from './messages.ts'

type Report = ParamsOf<'account/rateLimits/updated'>['rateLimits']

/** Any other limit is that of one model. */
const MAIN_LIMIT = 'codex'

function windowsIn({ limitId = MAIN_LIMIT, ...report }: Report): LimitWindow[] {
  return (['primary', 'secondary'] as const).flatMap((rank) => {
    const reported = report[rank]
    if (!reported) return []
    const { usedPercent, windowDurationMins: minutes, resetsAt } = reported
    const name = minutes ? windowOfMinutes(minutes) : rank
    const window = limitId === MAIN_LIMIT ? name : `${name}_${limitId}`
    return { window, usedPercent, resetsAt: resetsAt === undefined ? undefined : resetsAt * 1000 }
  })
}

export interface Limits {
  beginTurn(): void
  report(report: Report): void
  /** Says when the limit ends, if one has ended the turn. Codex's own message has that only as local prose. */
  explain(error: TurnError | undefined): void
}

export function createLimits(emit: (event: DriverEvent) => void): Limits {
  let latest: LimitWindow[] = []

  return {
    beginTurn() {
      latest = []
    },

    report(report) {
      const windows = windowsIn(report)
      if (windows.length === 0) return
      latest = windows
      emit({ type: 'limits', windows })
    },

    explain(error) {
      if (error?.codexErrorInfo !== 'usageLimitExceeded') return
      const resetsAt = tightestOf(latest)?.resetsAt
      if (resetsAt !== undefined) emit({ type: 'live', facts: { limitResetsAt: resetsAt } })
    },
  }
}
