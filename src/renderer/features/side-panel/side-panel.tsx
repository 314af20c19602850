import './side-panel.css'
import { Tabs } from '@base-ui/react/tabs'
import { atom, useAtom, useAtomValue } from 'jotai'
import { Maximize2, Minimize2, PanelRightClose } from 'lucide-react'
import { lazy, Suspense, useCallback, useEffect, useState } from 'react'
import { Panel, Separator } from 'react-resizable-panels'
import type { Scope } from '#core/changes/changes.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { useAction } from '../../state/actions.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { type SidePanelTab, sidePanelRequestAtom } from '../../state/side-panel.ts'
import { useWorkbenchFeed, workbenchWanted } from '../../state/workbench.ts'
import { workOfSessionAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { ChangesTab } from '../changes/changes-tab.tsx'
import { useCommit } from '../changes/commit-dialog.tsx'
import { RestoreDialog } from '../changes/restore-dialog.tsx'
import { useChanges } from '../changes/use-changes.ts'
import { PlanTab } from '../plan/plan-tab.tsx'
import { usePlan } from '../plan/use-plan.ts'
import { heldShutAtom, usePanelRoom } from './room.ts'
import { Strip } from './strip.tsx'

const Workbench = lazy(async () => ({ default: (await import('../workbench/workbench.tsx')).Workbench }))

/** The scope that the user has chosen, by session. */
const scopesAtom = atom<ReadonlyMap<string, Scope>>(new Map())

function SessionPanel({ session }: { session: SessionView }) {
  const { id } = session
  const [heldShut, setHeldShut] = useAtom(heldShutAtom)
  const [scopes, setScopes] = useAtom(scopesAtom)
  const [tab, setTab] = useState<SidePanelTab>()
  const [wantsFocus, setWantsFocus] = useState(false)
  const onFocused = useCallback(() => setWantsFocus(false), [])
  const close = useCallback(() => setTab(undefined), [])
  const room = usePanelRoom(tab !== undefined, close)

  const [benchRequest, setBenchRequest] = useState<{ action: string }>()
  const { artifacts } = useAgent(session.agent)
  const showWorkbench = useCallback((action?: string) => {
    setBenchRequest(action === undefined ? undefined : { action })
    setTab('workbench')
  }, [])
  useWorkbenchFeed(id, artifacts, showWorkbench)
  useEffect(() => workbenchWanted.subscribe(showWorkbench), [showWorkbench])

  const todos = usePlan(id)
  const workState = useAtomValue(workOfSessionAtom).get(id)?.work.state
  const changes = useChanges(session, { scope: scopes.get(id), live: tab === 'changes', workState })
  const commit = useCommit(id, changes)
  useAction('commit', commit.open)
  const changed = changes?.total ?? 0
  // Once open it stays on its tab, so that nothing moves under the reader.
  if (!tab && !heldShut) {
    if (changed > 0) setTab('changes')
    else if (todos.length > 0) setTab('plan')
  }

  const setScope = (scope: Scope) => setScopes((all) => new Map(all).set(id, scope))
  function show(next: SidePanelTab | undefined): void {
    setHeldShut(next ? undefined : 'hidden')
    setTab(next)
  }

  const [request, setRequest] = useAtom(sidePanelRequestAtom)
  useEffect(() => {
    if (request?.session !== id) return
    setRequest(undefined)
    if (request.scope) setScope(request.scope)
    show(request.tab)
    setWantsFocus(request.tab === 'changes')
  }, [request, id])

  if (!tab) {
    return (
      <>
        <Strip changed={changed} hasWorkbench={artifacts} todos={todos} onShow={show} />
        {commit.dialog}
      </>
    )
  }
  const widthLabel = room.isWidened ? 'Narrow the side panel' : 'Widen the side panel'
  return (
    <>
      <Separator className="separator" title="Resize the side panel" />
      <Panel {...room.size} minSize={240} maxSize="70%" groupResizeBehavior="preserve-pixel-size">
        <Tabs.Root className="side-panel" value={tab} onValueChange={setTab} render={<aside aria-label="Side panel" />}>
          <header className="row">
            <Tabs.List className="tabs" aria-label="Side panel">
              <Tabs.Tab value="changes">Changes</Tabs.Tab>
              {artifacts && <Tabs.Tab value="workbench">Workbench</Tabs.Tab>}
              <Tabs.Tab value="plan">Plan</Tabs.Tab>
            </Tabs.List>
            <Button look="icon" aria-label={widthLabel} title={widthLabel} onClick={room.toggleWidth}>
              {room.isWidened ? <Minimize2 /> : <Maximize2 />}
            </Button>
            <Button
              look="icon"
              aria-label="Hide the side panel"
              title="Hide the side panel"
              onClick={() => show(undefined)}
            >
              <PanelRightClose />
            </Button>
          </header>
          <Tabs.Panel value="changes" className="side-tab" tabIndex={-1}>
            <ChangesTab
              session={id}
              changes={changes}
              commit={commit}
              isWide={room.isWidened}
              wantsFocus={wantsFocus}
              onFocused={onFocused}
              onScope={setScope}
            />
          </Tabs.Panel>
          <Tabs.Panel value="workbench" className="side-tab" tabIndex={-1}>
            <Suspense>
              <Workbench request={benchRequest} />
            </Suspense>
          </Tabs.Panel>
          <Tabs.Panel value="plan" className="side-tab padded">
            <PlanTab todos={todos} />
          </Tabs.Panel>
        </Tabs.Root>
      </Panel>
      {commit.dialog}
    </>
  )
}

/** A session's changes, workbench and plan beside its transcript. It is a strip until there is something to show. */
export function SidePanel({ session: id }: { session: string }) {
  const session = useSession(id)
  const { terminal } = useAgent(session?.agent ?? TERMINAL)
  if (!session || terminal) return null
  return (
    <>
      <SessionPanel session={session} />
      <RestoreDialog />
    </>
  )
}
