import { useEffect } from 'react'
import { bridge } from '../../state/bridge.ts'
import { createPoller, whenChanged } from '../../state/poller.ts'

/** A branch can be changed in any terminal. */
const POLL_MS = 5000
/** The board looks at every worktree. */
const POLL_ALL_MS = 20_000

/** Has the host look at a batch's worktrees: when that of the session changes on the disk, and whenever `cause` does. */
export function useRefresh(batch: string, session: string, cause: string): void {
  useEffect(() => {
    const ask = () => bridge.refreshWork({ batch })
    const poller = createPoller({ ask, isDue: whenChanged(session), everyMs: POLL_MS })
    void poller.askNow()
    return poller.end
  }, [batch, session, cause])
}

/** Has the host look at every worktree, now and when that of one of these sessions changes on the disk. */
export function useRefreshOfAll(sessions: string[]): void {
  const ids = sessions.join('\n')
  useEffect(() => {
    const checks = ids.split('\n').filter(Boolean).map(whenChanged)
    const isDue = async () => (await Promise.all(checks.map((check) => check()))).includes(true)
    const poller = createPoller({ ask: () => bridge.refreshWork({}), isDue, everyMs: POLL_ALL_MS })
    void poller.askNow()
    return poller.end
  }, [ids])
}
