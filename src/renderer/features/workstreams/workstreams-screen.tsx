import './workstreams.css'
import { Tabs } from '@base-ui/react/tabs'
import { useAtom, useAtomValue } from 'jotai'
import { batchesAtom, boardViewAtom } from '../../state/workstreams.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Batch } from './batch.tsx'
import { RunForm } from './run-form.tsx'

export function WorkstreamsScreen() {
  const batches = useAtomValue(batchesAtom).filter(({ specsFolder }) => specsFolder !== undefined)
  const [view, setView] = useAtom(boardViewAtom)
  return (
    <Tabs.Root
      className="session"
      value={view.tab ?? (batches.length > 0 ? 'runs' : 'specs')}
      onValueChange={(tab) => setView({ tab })}
    >
      <header className="session-header row">
        <h1 className="grow">Workstreams</h1>
        <Tabs.List className="tabs" aria-label="View">
          <Tabs.Tab value="specs">Specs</Tabs.Tab>
          <Tabs.Tab value="runs">Runs</Tabs.Tab>
        </Tabs.List>
      </header>
      <Tabs.Panel value="specs" className="board-view" tabIndex={-1}>
        <RunForm />
      </Tabs.Panel>
      <Tabs.Panel value="runs" className="board-view" tabIndex={-1}>
        {batches.map((batch) => (
          <Batch key={batch.id} batch={batch} />
        ))}
        {batches.length === 0 && (
          <Empty title="Nothing has run yet" text="Each spec that you run gets a card here.">
            <Button onClick={() => setView({ tab: 'specs' })}>Choose specs</Button>
          </Empty>
        )}
      </Tabs.Panel>
    </Tabs.Root>
  )
}
