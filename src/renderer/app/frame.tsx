import './frame.css'
import { useAtom, useAtomValue } from 'jotai'
import { PanelLeft } from 'lucide-react'
import { lazy, Suspense } from 'react'
import { Group, Panel, Separator } from 'react-resizable-panels'
import { hostOf } from '#core/hosts.ts'
import { AddonsScreen } from '../features/addons/addons-screen.tsx'
import { AddonNotices } from '../features/addons/notices.tsx'
import { BoardScreen } from '../features/board/board-screen.tsx'
import { InboxScreen } from '../features/inbox/inbox-screen.tsx'
import { ProjectScreen } from '../features/projects/project-screen.tsx'
import { SearchScreen } from '../features/search/search-screen.tsx'
import { Sidebar } from '../features/sessions/sidebar.tsx'
import { SettingsScreen } from '../features/settings/settings-screen.tsx'
import { SidePanel } from '../features/side-panel/side-panel.tsx'
import { StartScreen } from '../features/start/start-screen.tsx'
import { tourAtom } from '../features/tour/tour.ts'
import { WorkstreamsScreen } from '../features/workstreams/workstreams-screen.tsx'
import { appAtom, overlayAtom, screenAtom, shownSessionAtom, sidebarOpenAtom } from '../state/app.ts'
import { HostContext, hostsAtom } from '../state/hosts.ts'
import { useKeys } from '../state/keys.ts'
import { Button } from '../ui/button.tsx'
import { Announcer } from './announcer.tsx'
import { runCommand } from './commands.ts'
import { MAIN_PANEL, SIDEBAR_WIDTH, usePanelWidths } from './panel-widths.ts'
import { Panes } from './panes.tsx'
import { useShortcuts } from './shortcuts.ts'

const AttemptsScreen = lazy(async () => ({
  default: (await import('../features/attempts/attempts-screen.tsx')).AttemptsScreen,
}))
const TourBar = lazy(async () => ({ default: (await import('../features/tour/tour-bar.tsx')).TourBar }))
const UsageScreen = lazy(async () => ({ default: (await import('../features/usage/usage-screen.tsx')).UsageScreen }))

function CurrentScreen() {
  const screen = useAtomValue(screenAtom)
  switch (screen.name) {
    case 'start':
      return <StartScreen key={screen.project} project={screen.project} />
    case 'board':
      return <BoardScreen />
    case 'project':
      return (
        <HostContext value={hostOf(screen.folder)}>
          <ProjectScreen key={screen.folder} folder={screen.folder} />
        </HostContext>
      )
    case 'addons':
      return <AddonsScreen />
    case 'inbox':
      return <InboxScreen />
    case 'workstreams':
      return <WorkstreamsScreen />
    case 'search':
      return <SearchScreen />
    case 'usage':
      return (
        <Suspense>
          <UsageScreen />
        </Suspense>
      )
    case 'settings':
      return <SettingsScreen page={screen.page} host={screen.host} />
    case 'attempts':
      return (
        <Suspense>
          <AttemptsScreen key={screen.group} group={screen.group} />
        </Suspense>
      )
    case 'session':
      return <Panes />
  }
}

function Problems() {
  const elsewhere = useAtomValue(hostsAtom).flatMap(
    ({ name, own }) => own?.problems.map((each) => `${name}: ${each}`) ?? [],
  )
  return [...useAtomValue(appAtom).problems, ...elsewhere].map((problem) => (
    <p key={problem} className="callout problem" role="alert">
      {problem}
    </p>
  ))
}

/** The sidebar, the current screen and the side panel. */
export function Frame() {
  const [sidebarOpen, setSidebarOpen] = useAtom(sidebarOpenAtom)
  const session = useAtomValue(shownSessionAtom)
  const overlay = useAtomValue(overlayAtom)
  const tour = useAtomValue(tourAtom)
  const widths = usePanelWidths()
  const sidebarKeys = useKeys('sidebar')
  useShortcuts()
  return (
    <Group className="app-frame" {...widths}>
      {sidebarOpen && (
        <>
          <Panel
            id="sidebar"
            defaultSize={SIDEBAR_WIDTH}
            minSize={180}
            maxSize="40%"
            groupResizeBehavior="preserve-pixel-size"
          >
            <Sidebar onCommand={runCommand} />
          </Panel>
          <Separator className="separator" title="Resize the sidebar" />
        </>
      )}
      <Panel id={MAIN_PANEL}>
        <main className="main" data-sidebar={sidebarOpen}>
          <Problems />
          <AddonNotices />
          <Suspense>{tour && <TourBar tour={tour} />}</Suspense>
          <div className="screen">
            {!sidebarOpen && (
              <Button
                look="icon"
                className="show-sidebar"
                aria-label="Show the sidebar"
                title={sidebarKeys}
                onClick={() => setSidebarOpen(true)}
              >
                <PanelLeft />
              </Button>
            )}
            <CurrentScreen />
          </div>
          {session !== null && <Announcer key={session} session={session} />}
          {overlay}
        </main>
      </Panel>
      {session !== null && <SidePanel key={session} session={session} />}
    </Group>
  )
}
