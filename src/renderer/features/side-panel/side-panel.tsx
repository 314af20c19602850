import './side-panel.css'
import { Tabs } from '@base-ui/react/tabs'
import { atom, getDefaultStore, useAtom } from 'jotai'
import { FileDiff, Hammer, ListChecks, PanelRightClose } from 'lucide-react'
import { lazy, Suspense, useCallback, useEffect, useState } from 'react'
import { Panel, Separator } from 'react-resizable-panels'
import type { Scope } from '#core/changes/changes.ts'
import { type SessionView, TERMINAL } from '#core/session/session.ts'
import { count } from '#core/text.ts'
import type { Todo } from '#core/transcript/tools.ts'
import { useAgent, useSession } from '../../state/sessions.ts'
import { useWorkbenchFeed, workbenchWanted } from '../../state/workbench.ts'
import { Button } from '../../ui/button.tsx'
import { ChangesTab } from '../changes/changes-tab.tsx'
import { RestoreDialog } from '../changes/restore-dialog.tsx'
import { useChanges } from '../changes/use-changes.ts'
import { PlanTab, progressOf } from '../plan/plan-tab.tsx'
import { usePlan } from '../plan/use-plan.ts'

const Workbench = lazy(async () => ({ default: (await import('../workbench/workbench.tsx')).Workbench }))

type Tab = 'changes' | 'workbench' | 'plan'

/** In a narrow window the transcript needs the room, so the panel waits to be asked for. */
const WIDE = matchMedia('(min-width: 1200px)')
/** Why the panel does not open by itself. The user's wish outlasts a change of width. */
const heldShutAtom = atom<'hidden' | 'narrow' | undefined>(WIDE.matches ? undefined : 'narrow')
// Not in an effect: the window is also resized while no session is shown.
WIDE.addEventListener('change', () => {
  const store = getDefaultStore()
  if (store.get(heldShutAtom) !== 'hidden') store.set(heldShutAtom, WIDE.matches ? undefined : 'narrow')
})
const scopeAtom = atom<Scope>('session')

/** Widths are remembered by id: one chosen for a wide window would crowd a narrow one, and code needs more than a list. */
function sizeOf(tab: Tab) {
  if (tab !== 'workbench')
    return WIDE.matches ? { id: 'side', defaultSize: 300 } : { id: 'side-narrow', defaultSize: 230 }
  return WIDE.matches ? { id: 'bench', defaultSize: '39%' } : { id: 'bench-narrow', defaultSize: '29%' }
}

interface StripProps {
  /** How many files. */
  changed: number
  hasWorkbench: boolean
  todos: Todo[]
  onShow(tab: Tab): void
}

/** The panel while it is closed: a button for each tab. */
function Strip({ changed, hasWorkbench, todos, onShow }: StripProps) {
  const changesLabel = changed > 0 ? `Show the changes, ${count(changed, 'file')}` : 'Show the changes'
  const planLabel = `Show the plan, ${progressOf(todos)}`
  return (
    <Panel id="side-strip" defaultSize={40} minSize={40} maxSize={40} disabled>
      <aside className="side-strip stack" aria-label="Side panel">
        <Button look="icon" aria-label={changesLabel} title={changesLabel} onClick={() => onShow('changes')}>
          <FileDiff />
          {changed > 0 && changed}
        </Button>
        {hasWorkbench && (
          <Button
            look="icon"
            aria-label="Show the workbench"
            title="Show the workbench"
            onClick={() => onShow('workbench')}
          >
            <Hammer />
          </Button>
        )}
        {todos.length > 0 && (
          <Button look="icon" aria-label={planLabel} title={planLabel} onClick={() => onShow('plan')}>
            <ListChecks />
          </Button>
        )}
      </aside>
    </Panel>
  )
}

function SessionPanel({ session }: { session: SessionView }) {
  const [heldShut, setHeldShut] = useAtom(heldShutAtom)
  const [scope, setScope] = useAtom(scopeAtom)
  const [tab, setTab] = useState<Tab>()
  const [request, setRequest] = useState<{ action: string }>()
  const { artifacts } = useAgent(session.agent)
  const showWorkbench = useCallback((action?: string) => {
    setRequest(action === undefined ? undefined : { action })
    setTab('workbench')
  }, [])
  useWorkbenchFeed(session.id, artifacts, showWorkbench)
  useEffect(() => workbenchWanted.subscribe(showWorkbench), [showWorkbench])
  const todos = usePlan(session.id)
  const changes = useChanges(session, scope, tab === 'changes')
  const changed = changes?.total ?? 0
  // Once open it stays on its tab, so that nothing moves under the reader.
  if (!tab && !heldShut) {
    if (changed > 0) setTab('changes')
    else if (todos.length > 0) setTab('plan')
  }

  useEffect(() => {
    function makeRoom(): void {
      if (!WIDE.matches) setTab(undefined)
    }
    WIDE.addEventListener('change', makeRoom)
    return () => WIDE.removeEventListener('change', makeRoom)
  }, [])

  function show(next: Tab | undefined): void {
    setHeldShut(next ? undefined : 'hidden')
    setTab(next)
  }

  if (!tab) return <Strip changed={changed} hasWorkbench={artifacts} todos={todos} onShow={show} />
  return (
    <>
      <Separator className="separator" title="Resize the side panel" />
      <Panel
        {...sizeOf(tab)}
        minSize={200}
        maxSize={tab === 'workbench' ? '65%' : '45%'}
        groupResizeBehavior="preserve-pixel-size"
      >
        <Tabs.Root className="side-panel" value={tab} onValueChange={setTab} render={<aside aria-label="Side panel" />}>
          <header className="row">
            <Tabs.List className="tabs" aria-label="Side panel">
              <Tabs.Tab value="changes">Changes</Tabs.Tab>
              {artifacts && <Tabs.Tab value="workbench">Workbench</Tabs.Tab>}
              <Tabs.Tab value="plan">Plan</Tabs.Tab>
            </Tabs.List>
            <Button look="icon" aria-label="Hide the side panel" onClick={() => show(undefined)}>
              <PanelRightClose />
            </Button>
          </header>
          <Tabs.Panel value="changes" className="side-tab" tabIndex={-1}>
            <ChangesTab session={session.id} changes={changes} onScope={setScope} />
          </Tabs.Panel>
          <Tabs.Panel value="workbench" className="side-tab" tabIndex={-1}>
            <Suspense>
              <Workbench request={request} />
            </Suspense>
          </Tabs.Panel>
          <Tabs.Panel value="plan" className="side-tab padded">
            <PlanTab todos={todos} />
          </Tabs.Panel>
        </Tabs.Root>
      </Panel>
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
