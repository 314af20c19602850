/** A timer stands still while the machine sleeps, so the clock is looked at this often. */
const LOOK_MS = 15_000
/** The vendor's clock may be a moment behind ours. */
const MARGIN_MS = 1000
/** The pause before another try, when a limit holds beyond the time that it named. */
const OVERDUE_MS = 60_000

/** When to go on after a limit that resets at this time. */
export const timeToResume = (resetsAt: number, now = Date.now()): number =>
  resetsAt > now ? resetsAt + MARGIN_MS : now + OVERDUE_MS

/** Gives the function that sets an alarm by the clock, in the place of any earlier one. With no time, it clears it. */
export function createAlarm(ring: () => void): (time: number | undefined) => void {
  let due: number | undefined
  let timer: NodeJS.Timeout | undefined

  function lookLater(time: number): void {
    const look = () => (Date.now() >= time ? ring() : lookLater(time))
    timer = setTimeout(look, Math.max(0, Math.min(LOOK_MS, time - Date.now())))
  }

  return (time) => {
    if (time === due) return
    due = time
    clearTimeout(timer)
    if (time !== undefined) lookLater(time)
  }
}
