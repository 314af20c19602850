const MINUTES_A_DAY = 1440

/** A span of time in which a plan allows so much work, as an agent reports it. */
export interface LimitWindow {
  /** `five_hour` or `seven_day` for the usual two, whichever agent reports them. */
  window: string
  usedPercent: number
  /** In milliseconds since the epoch. */
  resetsAt?: number
}

/** The latest that is known of one window of one account. */
export interface Meter extends LimitWindow {
  agent: string
  account?: string
  reportedAt: number
}

export function windowOfMinutes(minutes: number): string {
  if (minutes === 300) return 'five_hour'
  if (minutes === 7 * MINUTES_A_DAY) return 'seven_day'
  if (minutes % MINUTES_A_DAY === 0) return `${minutes / MINUTES_A_DAY}_day`
  return minutes % 60 === 0 ? `${minutes / 60}_hour` : `${minutes}_minute`
}

/** As in "5 hours", or "7 days, opus". */
export function describeWindow(window: string): string {
  const [, length, unit, scope] = /^(five|seven|\d+)_(minute|hour|day)(?:_(.+))?$/.exec(window) ?? []
  if (length === undefined) return window.replaceAll('_', ' ')
  const figure = length.replace('five', '5').replace('seven', '7')
  const span = `${figure} ${unit}${figure === '1' ? '' : 's'}`
  return scope ? `${span}, ${scope.replaceAll('_', ' ')}` : span
}

/** Once a window has reset, nothing is known of it until the agent next reports it. */
export const isCurrent = ({ resetsAt }: LimitWindow, now: number): boolean => resetsAt === undefined || resetsAt > now

export const isUsedUp = ({ usedPercent }: LimitWindow): boolean => usedPercent >= 100

/** The window that holds an account back: of those that are used up the last to reset, and else the fullest. */
export function tightestOf<Window extends LimitWindow>(windows: readonly Window[]): Window | undefined {
  const usedUp = windows.filter(isUsedUp)
  if (usedUp.length > 0) return usedUp.toSorted((a, b) => (b.resetsAt ?? 0) - (a.resetsAt ?? 0))[0]
  return windows.toSorted((a, b) => b.usedPercent - a.usedPercent)[0]
}
