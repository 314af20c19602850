import { useAtomValue, useSetAtom } from 'jotai'
import { TERMINAL } from '#core/session/session.ts'
import type { WorkstreamView } from '#core/workstreams/view.ts'
import { shownSessionAtom } from '../app/atoms.ts'
import { bridge } from '../bridge.ts'
import { putSessionAtom, useSession } from '../sessions/atoms.ts'
import { titleOf } from '../sessions/status.ts'
import { Button } from '../ui/button.tsx'
import { attempt } from '../ui/toast.tsx'
import { showSessionAtom } from './atoms.ts'

/** Why a workstream does not go on, and the places where that can be looked into and mended. */
export function Problem({ work }: { work: WorkstreamView }) {
  const { title, problem, state, worktree } = work
  const showSession = useSetAtom(showSessionAtom)
  const putSession = useSetAtom(putSessionAtom)
  const shown = useAtomValue(shownSessionAtom)
  const side = useSession(work.sideSession ?? '')
  if (problem === undefined) return null

  async function openTerminal(folder: string): Promise<void> {
    const created = await attempt(bridge.createSession({ agent: TERMINAL, folder }))
    if (!created.ok) return
    putSession(created.value)
    showSession(created.value.id)
  }

  return (
    <div className={`work-problem callout row wrap ${state === 'failed' ? 'bad' : ''}`}>
      <p className="grow">
        <strong>{title}.</strong> {problem}
      </p>
      {side && side.id !== shown && (
        <Button title={titleOf(side)} onClick={() => showSession(side.id)}>
          Show the output
        </Button>
      )}
      {worktree !== undefined && <Button onClick={() => openTerminal(worktree)}>Open a terminal there</Button>}
    </div>
  )
}
