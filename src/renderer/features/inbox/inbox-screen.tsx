import './inbox.css'
import { Tabs } from '@base-ui/react/tabs'
import { useAtomValue } from 'jotai'
import { useState } from 'react'
import { type Screen, screenAtom } from '../../state/app.ts'
import { ContinueAll } from './continue-all.tsx'
import { History } from './history.tsx'
import { OpenList } from './open-list.tsx'

export function InboxScreen() {
  // Asking for the inbox again makes a new screen, which starts at the first open item.
  const screen = useAtomValue(screenAtom)
  const [choice, setChoice] = useState<{ screen: Screen; tab: 'open' | 'history' }>()
  const chosen = choice?.screen === screen ? choice.tab : undefined
  return (
    <Tabs.Root className="session" value={chosen ?? 'open'} onValueChange={(tab) => setChoice({ screen, tab })}>
      <header className="session-header row">
        <h1 className="grow">Inbox</h1>
        <ContinueAll />
        <Tabs.List className="tabs" aria-label="View">
          <Tabs.Tab value="open">Open</Tabs.Tab>
          <Tabs.Tab value="history">History</Tabs.Tab>
        </Tabs.List>
      </header>
      <Tabs.Panel value="open" className="inbox-view" tabIndex={-1}>
        {/* Coming back from the history, the focus stays in the tabs. */}
        <OpenList visit={chosen ? undefined : screen} />
      </Tabs.Panel>
      <Tabs.Panel value="history" className="inbox-view" tabIndex={-1}>
        <History />
      </Tabs.Panel>
    </Tabs.Root>
  )
}
