import './workstreams.css'
import { Tabs } from '@base-ui/react/tabs'
import { useAtom, useAtomValue } from 'jotai'
import { Button } from '../ui/button.tsx'
import { Empty } from '../ui/empty.tsx'
import { boardViewAtom, jobsAtom } from './atoms.ts'
import { Job } from './job.tsx'
import { RunForm } from './run-form.tsx'

export function WorkstreamsScreen() {
  const jobs = useAtomValue(jobsAtom)
  const [view, setView] = useAtom(boardViewAtom)
  return (
    <Tabs.Root
      className="session"
      value={view.tab ?? (jobs.length > 0 ? 'board' : 'specs')}
      onValueChange={(tab) => setView({ tab })}
    >
      <header className="session-header row">
        <h1 className="grow">Workstreams</h1>
        <Tabs.List className="tabs" aria-label="View">
          <Tabs.Tab value="specs">Specs</Tabs.Tab>
          <Tabs.Tab value="board">Board</Tabs.Tab>
        </Tabs.List>
      </header>
      <Tabs.Panel value="specs" className="board-view" tabIndex={-1}>
        <RunForm />
      </Tabs.Panel>
      <Tabs.Panel value="board" className="board-view" tabIndex={-1}>
        {jobs.map((job) => (
          <Job key={job.id} job={job} />
        ))}
        {jobs.length === 0 && (
          <Empty title="Nothing has run yet" text="Each spec that you run gets a card here.">
            <Button onClick={() => setView({ tab: 'specs' })}>Choose specs</Button>
          </Empty>
        )}
      </Tabs.Panel>
    </Tabs.Root>
  )
}
