import './inbox.css'
import { Tabs } from '@base-ui/react/tabs'
import { useState } from 'react'
import { History } from './history.tsx'
import { OpenList } from './open-list.tsx'

export function InboxScreen() {
  const [chosen, setChosen] = useState<'open' | 'history'>()
  return (
    <Tabs.Root className="session" value={chosen ?? 'open'} onValueChange={setChosen}>
      <header className="session-header row">
        <h1 className="grow">Inbox</h1>
        <Tabs.List className="tabs" aria-label="View">
          <Tabs.Tab value="open">Open</Tabs.Tab>
          <Tabs.Tab value="history">History</Tabs.Tab>
        </Tabs.List>
      </header>
      <Tabs.Panel value="open" className="inbox-view" tabIndex={-1}>
        {/* Coming back from the history, the focus stays in the tabs. */}
        <OpenList takesFocus={chosen === undefined} />
      </Tabs.Panel>
      <Tabs.Panel value="history" className="inbox-view" tabIndex={-1}>
        <History />
      </Tabs.Panel>
    </Tabs.Root>
  )
}
