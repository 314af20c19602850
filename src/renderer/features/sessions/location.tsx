import { useAtomValue } from 'jotai'
import { GitBranch } from 'lucide-react'
import { useEffect, useState } from 'react'
import { hostOf } from '#core/hosts.ts'
import { nameOnHost } from '#core/session/place.ts'
import type { SessionView } from '#core/session/session.ts'
import { bridge } from '../../state/bridge.ts'
import { stateOfHostAtom } from '../../state/hosts.ts'
import { createPoller, whenChanged } from '../../state/poller.ts'
import { useWorkOf } from '../../state/workstreams.ts'
import { withTilde } from '../../ui/format.ts'

/** A branch can be switched in any terminal, so it is looked for. */
const POLL_MS = 5000

/** `null` outside a repository, and `undefined` until git has answered. */
function useBranch({ id: session, status, folder }: SessionView): string | null | undefined {
  const [branch, setBranch] = useState<string | null>()
  useEffect(() => {
    const poller = createPoller({
      ask: () => bridge.currentBranch({ session }),
      onAnswer: (answer) => setBranch(answer.ok ? answer.value : null),
      isDue: whenChanged(session),
      isFailure: ({ ok }) => !ok,
      everyMs: POLL_MS,
    })
    void poller.askNow()
    return poller.end
  }, [session, status, folder])
  return branch
}

/** Where a session works: its project, and in the checkout its branch. A worktree's branch is in its bar. */
export function SessionLocation({ session }: { session: SessionView }) {
  const { home } = useAtomValue(stateOfHostAtom)(hostOf(session.id))
  const hasBar = useWorkOf(session) !== undefined
  const branch = useBranch(session) ?? session.branch
  const folder = withTilde(home, session.folder)
  return (
    <span className="session-place row muted" title={branch ? `${branch} in ${folder}` : folder}>
      <span className="ellipsis">{nameOnHost(session.project)}</span>
      {branch && !hasBar && (
        <>
          <GitBranch role="img" aria-label="Branch" />
          <span className="ellipsis">{branch}</span>
        </>
      )}
    </span>
  )
}
