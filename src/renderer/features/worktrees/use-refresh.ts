import { useEffect } from 'react'
import { bridge } from '../../state/bridge.ts'

/** A branch can be changed in any terminal. A look at a worktree that has not changed costs git a few milliseconds. */
const POLL_MS = 5000
/** The board looks at every worktree. */
const POLL_ALL_MS = 30_000

/** Has the host look at one batch's worktrees, or at all: while the window is in use, and whenever `cause` changes. */
export function useRefresh(batch: string | undefined, cause?: string): void {
  useEffect(() => {
    const unmounted = new AbortController()
    let isAsking = false
    async function ask(): Promise<void> {
      if (isAsking) return
      isAsking = true
      await bridge.refreshWork({ batch })
      isAsking = false
    }
    void ask()
    const timer = setInterval(() => document.hidden || ask(), batch === undefined ? POLL_ALL_MS : POLL_MS)
    addEventListener('focus', ask, { signal: unmounted.signal })
    return () => {
      unmounted.abort()
      clearInterval(timer)
    }
  }, [batch, cause])
}
