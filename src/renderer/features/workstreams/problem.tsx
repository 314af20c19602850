import { useAtomValue, useSetAtom } from 'jotai'
import { TERMINAL } from '#core/session/session.ts'
import { oneLine } from '#core/text.ts'
import type { WorkstreamView } from '#core/workstreams/view.ts'
import { shownSessionAtom } from '../../state/app.ts'
import { bridge } from '../../state/bridge.ts'
import { showNewSession, useSession } from '../../state/sessions.ts'
import { showSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { titleOf } from '../sessions/status.ts'

/** What a button has room for beside another. */
const TITLE_CHARS = 32

/** Why a workstream does not go on, and the places where that can be looked into and mended. */
export function Problem({ work }: { work: WorkstreamView }) {
  const { title, problem, state, worktree } = work
  const showSession = useSetAtom(showSessionAtom)
  const shown = useAtomValue(shownSessionAtom)
  const side = useSession(work.sideSession ?? '')
  if (problem === undefined) return null

  const openTerminal = (folder: string) => showNewSession(bridge.createSession({ agent: TERMINAL, folder }))

  return (
    <div className={`work-problem callout stack ${state === 'failed' ? 'bad' : ''}`}>
      <p>
        {shown !== work.session && <strong>{title}. </strong>}
        {problem}
      </p>
      {worktree !== undefined && (
        <div className="work-foot row">
          <Button onClick={() => openTerminal(worktree)}>Terminal in the worktree</Button>
          {side && side.id !== shown && (
            <Button onClick={() => showSession(side.id)}>Open “{oneLine(titleOf(side), TITLE_CHARS)}”</Button>
          )}
        </div>
      )}
    </div>
  )
}
