import { useEffect } from 'react'
import { bridge } from '../../state/bridge.ts'
import { createPoller, whenChanged } from '../../state/poller.ts'

/** A branch can be changed in any terminal. */
const POLL_MS = 5000

/** Has the host look at a batch's worktrees: when that of the session changes on the disk, and whenever `cause` does. */
export function useRefresh(batch: string, session: string, cause: string): void {
  useEffect(() => {
    const ask = () => bridge.refreshWork({ batch })
    const poller = createPoller({ ask, isDue: whenChanged(session), everyMs: POLL_MS })
    void poller.askNow()
    return poller.end
  }, [batch, session, cause])
}

/** Has the host look at every worktree: now, and whenever the user comes back from another program. */
export function useRefreshOfAll(): void {
  useEffect(() => {
    const poller = createPoller({ ask: () => bridge.refreshWork({}) })
    void poller.askNow()
    addEventListener('focus', poller.askNow)
    return () => {
      poller.end()
      removeEventListener('focus', poller.askNow)
    }
  }, [])
}
