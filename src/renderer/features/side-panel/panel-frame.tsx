import './side-panel.css'
import { Tabs } from '@base-ui/react/tabs'
import { Maximize2, Minimize2, PanelRightClose } from 'lucide-react'
import { type ReactNode, Suspense } from 'react'
import { Panel, Separator } from 'react-resizable-panels'
import type { SidePanelTab } from '../../state/side-panel.ts'
import { Button } from '../../ui/button.tsx'
import type { PanelState } from './use-panel-state.ts'

export interface PanelTab {
  id: SidePanelTab
  name: string
  content: ReactNode
  /** It is plain content that scrolls as a whole, with no focus of its own. */
  isPadded?: boolean
  /** It keeps its state while another tab is in front. */
  staysMounted?: boolean
}

/** The panel while it is open. */
export function PanelFrame({ tabs, panel: { tab, room, setTab, show } }: { tabs: PanelTab[]; panel: PanelState }) {
  const widthLabel = room.isWidened ? 'Narrow the side panel' : 'Widen the side panel'
  return (
    <>
      <Separator className="separator" title="Resize the side panel" />
      <Panel {...room.size} minSize={240} maxSize="70%" groupResizeBehavior="preserve-pixel-size">
        <Tabs.Root className="side-panel" value={tab} onValueChange={setTab} render={<aside aria-label="Side panel" />}>
          <header className="row">
            <Tabs.List className="tabs" aria-label="Side panel">
              {tabs.map(({ id, name }) => (
                <Tabs.Tab key={id} value={id}>
                  {name}
                </Tabs.Tab>
              ))}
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
          {tabs.map(({ id, content, isPadded, staysMounted }) => (
            <Tabs.Panel
              key={id}
              value={id}
              keepMounted={staysMounted}
              className={isPadded ? 'side-tab padded' : 'side-tab'}
              tabIndex={isPadded ? 0 : -1}
            >
              <Suspense>{content}</Suspense>
            </Tabs.Panel>
          ))}
        </Tabs.Root>
      </Panel>
    </>
  )
}
