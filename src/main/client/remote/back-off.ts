export interface Pauses {
  /** The pause before the first new attempt. Each failure doubles it. */
  firstPauseMs: number
  longestPauseMs: number
}

export const USUAL_PAUSES: Pauses = { firstPauseMs: 500, longestPauseMs: 30_000 }

/** How long to wait before trying a host again, after this many failures in a row. */
export function pauseAfter(failures: number, { firstPauseMs, longestPauseMs } = USUAL_PAUSES): number {
  return Math.min(firstPauseMs * 2 ** failures, longestPauseMs)
}
