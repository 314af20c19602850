import { useEffect, useState } from 'react'
import { bridge } from '../../state/bridge.ts'
import { useHostName } from '../../state/hosts.ts'

/** The figure is only there to show progress. */
const POLL_MS = 1000
/** A live session always has a few, and they slow nothing down. */
const NOTICEABLE_ITEMS = 200

/** How many items wait for the index, or 0 if they are too few to matter. It is asked again for each `occasion`. */
export function useUnindexed(occasion?: unknown): number {
  const [items, setItems] = useState(0)
  const host = useHostName()
  // An import may have begun since the last occasion.
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined
    let wanted = true
    async function ask(): Promise<void> {
      const answer = await bridge.unindexedItems({ host })
      if (!wanted) return
      const lags = answer.ok && answer.value >= NOTICEABLE_ITEMS
      setItems(lags ? answer.value : 0)
      if (lags) timer = setTimeout(ask, POLL_MS)
    }
    void ask()
    return () => {
      wanted = false
      clearTimeout(timer)
    }
  }, [occasion, host])
  return items
}
