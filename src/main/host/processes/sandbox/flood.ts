/** The runtime drops reports while their socket is full, which takes about 270. Those are then read in one go. */
const BACKLOG_REPORTS = 200
/** Reports do not wait longer than this, even on a machine that is swapping. */
const LONGEST_WAIT_MS = 5000

/** Gives the function that counts each report of a write. `onFlood` gets the time after which some may be missing. */
export function watchForFloods(onFlood: (since: number) => void): () => void {
  let lastReadAt = 0
  let count = 0

  function endRead(): void {
    const now = Date.now()
    if (count >= BACKLOG_REPORTS) onFlood(Math.max(lastReadAt, now - LONGEST_WAIT_MS))
    lastReadAt = now
    count = 0
  }

  return () => {
    if (count++ === 0) setImmediate(endRead)
  }
}
