/** About one frame: the screen would not show the output any sooner. */
const REST_MS = 16
/** For output that is on no screen. It is still too short a wait to notice in a sidebar. */
const UNWATCHED_REST_MS = 100
/** A stream lasts this many rests before it gets one, so that a short exchange never waits. */
const STEADY_RESTS = 6
/** More than this is a flood, which a rest would only slow. */
const FLOOD_BYTES_A_MS = 256

interface Circumstances {
  isWatched: boolean
  /** A rest holds up the input too, so what is sent to the agent ends a stream. */
  lastInputAt: number
}

/**
 * Says how long to rest after each read of an agent's output. A fast stream of small writes would otherwise wake the
 * relay and the host for every one, which costs more than the reading.
 */
export function createReadPace(): (bytes: number, now: number, circumstances: Circumstances) => number {
  let readyAt = Number.NEGATIVE_INFINITY
  let steadySince = 0
  let rest = 0
  return (bytes, now, { isWatched, lastInputAt }) => {
    const isFlood = bytes >= FLOOD_BYTES_A_MS * Math.max(rest, REST_MS)
    if (isFlood || now - readyAt > REST_MS) steadySince = now
    steadySince = Math.max(steadySince, lastInputAt)
    const choices = isWatched ? [REST_MS] : [UNWATCHED_REST_MS, REST_MS]
    rest = choices.find((ms) => now - steadySince >= STEADY_RESTS * ms) ?? 0
    readyAt = now + rest
    return rest
  }
}
