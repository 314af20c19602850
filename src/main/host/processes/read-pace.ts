/** About one frame: the screen would not show the output any sooner. */
const REST_MS = 16
/** A stream is this long before it is paced, so that a request and its answer never wait. */
const STEADY_MS = 100
/** A read this large is a flood, which a rest would only slow. */
const FLOOD_BYTES = 4096

/**
 * Says how long to rest after each read of an agent's output. A fast stream of small writes would otherwise wake the
 * relay and the host for every one, which costs more than the reading.
 */
export function createReadPace(): (bytes: number, now: number) => number {
  let readyAt = Number.NEGATIVE_INFINITY
  let steadySince = 0
  return (bytes, now) => {
    if (bytes >= FLOOD_BYTES || now - readyAt > REST_MS) steadySince = now
    const rest = now - steadySince >= STEADY_MS ? REST_MS : 0
    readyAt = now + rest
    return rest
  }
}
