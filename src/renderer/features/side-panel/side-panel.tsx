import { atom, useAtom, useAtomValue } from 'jotai'
import { lazy, useState } from 'react'
import type { Scope } from '#core/changes/changes.ts'
import { awaitsReview } from '#core/inbox/items.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { useAction } from '../../state/actions.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { openSidePanel } from '../../state/side-panel.ts'
import { workOfSessionAtom } from '../../state/workstreams.ts'
import { ChangesTab } from '../changes/changes-tab.tsx'
import { useCommit } from '../changes/commit-dialog.tsx'
import { RestoreDialog } from '../changes/restore-dialog.tsx'
import { rewindLastTurn } from '../changes/rewind.tsx'
import { useChanges } from '../changes/use-changes.ts'
import { openQuickly } from '../files/open-quickly.ts'
import { PlanTab } from '../plan/plan-tab.tsx'
import { usePlan } from '../plan/use-plan.ts'
import { useFollowing } from '../workbench/use-following.ts'
import { PanelFrame, type PanelTab } from './panel-frame.tsx'
import { heldShutAtom } from './room.ts'
import { Strip } from './strip.tsx'
import { type PanelState, usePanelState } from './use-panel-state.ts'

const Workbench = lazy(async () => ({ default: (await import('../workbench/workbench.tsx')).Workbench }))
const PreviewTab = lazy(async () => ({ default: (await import('../preview/preview-tab.tsx')).PreviewTab }))
const FilesTab = lazy(async () => ({ default: (await import('../files/files-tab.tsx')).FilesTab }))

/** The scope that the user has chosen, by session. */
const scopesAtom = atom<ReadonlyMap<string, Scope>>(new Map())

function filesTab(session: string, panel: PanelState): PanelTab {
  return { id: 'files', name: 'Files', content: <FilesTab session={session} {...panel.propsOf('files')} /> }
}

function AgentPanel({ session }: { session: SessionView }) {
  const { id } = session
  const [scopes, setScopes] = useAtom(scopesAtom)
  const setScope = (scope: Scope) => setScopes((all) => new Map(all).set(id, scope))
  const panel = usePanelState(id, ({ scope }) => scope && setScope(scope))
  const { tab, setTab } = panel

  const { artifacts } = useAgent(session.agent, session.id)
  const following = useFollowing(session, artifacts, panel)
  const [hasPreviewed, setPreviewed] = useState(false)
  if (tab === 'preview' && !hasPreviewed) setPreviewed(true)
  if (!tab && hasPreviewed) setPreviewed(false)
  useAction('preview', () => openSidePanel({ session: id, tab: 'preview' }))

  const todos = usePlan(id)
  const workState = useAtomValue(workOfSessionAtom).get(id)?.work.state
  const changes = useChanges(session, { scope: scopes.get(id), live: tab === 'changes', workState })
  const commit = useCommit(id, changes)
  useAction('commit', commit.open)
  useAction('rewind', changes?.checkpoints.length ? () => void rewindLastTurn(id, changes) : undefined)

  const changed = changes?.total ?? 0
  // To wait for git would open the panel a moment late, and move the buttons from under the pointer.
  const hasChanges = changes ? changed > 0 : awaitsReview(session)
  const heldShut = useAtomValue(heldShutAtom)
  // Once open it stays on its tab, so that nothing moves under the reader.
  if (!tab && !heldShut) {
    if (hasChanges) setTab('changes')
    else if (todos.length > 0) setTab('plan')
  }

  const review = (
    <ChangesTab session={id} changes={changes} commit={commit} onScope={setScope} {...panel.propsOf('changes')} />
  )
  const workbench: PanelTab = { id: 'workbench', name: 'Workbench', content: <Workbench {...following} /> }
  const preview = (
    <PreviewTab key={session.workspace} session={session} isShown={tab === 'preview'} {...panel.propsOf('preview')} />
  )
  const tabs: PanelTab[] = [
    { id: 'changes', name: 'Changes', content: review },
    filesTab(id, panel),
    { id: 'preview', name: 'Preview', content: preview, staysMounted: hasPreviewed },
    ...(artifacts ? [workbench] : []),
    { id: 'plan', name: 'Plan', content: <PlanTab todos={todos} />, isPadded: true },
  ]
  return (
    <>
      {tab ? (
        <PanelFrame tabs={tabs} panel={panel} />
      ) : (
        <Strip changed={changed} hasWorkbench={artifacts} todos={todos} onShow={panel.show} />
      )}
      {commit.dialog}
      <RestoreDialog />
    </>
  )
}

/** A session that is only a shell has no panel until a file is asked for. */
function TerminalPanel({ session }: { session: string }) {
  const panel = usePanelState(session)
  return panel.tab === 'files' && <PanelFrame tabs={[filesTab(session, panel)]} panel={panel} />
}

/** A session's changes, files, preview, workbench and plan beside its transcript. It is a strip until there is something to show. */
export function SidePanel({ session: id }: { session: string }) {
  const session = useSession(id)
  const { terminal } = useAgent(session?.agent ?? TERMINAL, session?.id)
  useAction('files', () => openSidePanel({ session: id, tab: 'files' }))
  useAction('openFile', () => void openQuickly(id))
  if (!session) return null
  return terminal ? <TerminalPanel session={id} /> : <AgentPanel session={session} />
}
