import { atom } from 'jotai'

/** The time, for whatever is shown to the minute. */
export const minuteAtom = atom(Date.now())
minuteAtom.onMount = (set) => {
  const tick = () => set(Date.now())
  const timer = setInterval(tick, 30_000)
  tick()
  return () => clearInterval(timer)
}
