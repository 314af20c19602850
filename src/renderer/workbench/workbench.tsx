import './workbench.css'
import { Tabs } from '@base-ui/react/tabs'
import { useAtomValue } from 'jotai'
import { useState } from 'react'
import type { WorkbenchView } from '#core/ipc/artifacts.ts'
import { bridge } from '../bridge.ts'
import { Empty } from '../ui/empty.tsx'
import { workbenchAtom } from './atoms.ts'
import { CommandPane } from './command-pane.tsx'
import { FilePane } from './file-pane.tsx'
import { FileTree } from './file-tree.tsx'
import { Preview } from './preview.tsx'
import { useDiskVersion, useLoaded } from './use-files.ts'

type Tab = 'code' | 'diff' | 'preview'

const NO_FILES = { paths: [], more: false }

/** The user's choice, which holds until `occasion` changes. Then the workbench follows the work again. */
function useChoice<T>(occasion: unknown, first?: T) {
  const [choice, setChoice] = useState({ occasion, value: first })
  const choose = (value: T) => setChoice({ occasion, value })
  return [choice.occasion === occasion ? choice.value : undefined, choose] as const
}

function Bench({ view, action }: { view: WorkbenchView; action: string | undefined }) {
  const { session, opened, settled, commands } = view
  const drafts = new Map(view.drafts.map((draft) => [draft.path, draft]))
  const asked = view.drafts.find(({ id }) => id === action)?.path
  const [chosenTab, chooseTab] = useChoice<Tab>(opened, asked === undefined ? undefined : 'code')
  const [chosenPath, choosePath] = useChoice(opened, asked)
  const [chosenCommand, chooseCommand] = useChoice(commands.at(-1)?.id, action)
  const diskVersion = useDiskVersion(view)
  const listed = useLoaded(() => bridge.workbenchFiles({ session }), diskVersion)

  const server = commands.findLast(({ url }) => url)
  const command = commands.find(({ id }) => id === chosenCommand)
  const shownCommand = command ?? commands.at(-1)
  const previewed = command?.url ? command : server
  const wentWell = settled === opened && !view.drafts.some(({ state }) => state === 'dropped')
  const tab = chosenTab ?? (server && wentWell ? 'preview' : 'code')
  // The file that waits for an approval matters more than the last one that arrived.
  const followed =
    view.drafts.find(({ state }) => state === 'streaming') ??
    view.drafts.find(({ state }) => state === 'waiting' || state === 'dropped') ??
    view.drafts.at(-1)
  const path = chosenPath ?? followed?.path

  function show(next: string): void {
    choosePath(next)
    chooseTab(tab)
  }

  return (
    <Tabs.Root className="workbench" value={tab} onValueChange={chooseTab}>
      <Tabs.List className="tabs small" aria-label="Workbench">
        <Tabs.Tab value="code">Code</Tabs.Tab>
        <Tabs.Tab value="diff">Diff</Tabs.Tab>
        <Tabs.Tab value="preview">Preview</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value={tab === 'diff' ? 'diff' : 'code'} className="workbench-files" tabIndex={-1}>
        <FileTree {...(listed?.ok ? listed.value : NO_FILES)} drafts={drafts} shown={path} onShow={show} />
        <div className="workbench-file">
          {path === undefined ? (
            <Empty title="No file is open" text="Choose one, or ask for something to be built." />
          ) : (
            <FilePane key={path} {...{ session, path, diskVersion }} draft={drafts.get(path)} asDiff={tab === 'diff'} />
          )}
        </div>
      </Tabs.Panel>
      <Tabs.Panel value="preview" className="workbench-preview" keepMounted tabIndex={-1}>
        <Preview
          key={previewed?.id}
          found={previewed?.url}
          isRunning={commands.some(({ running }) => running)}
          version={settled}
        />
      </Tabs.Panel>
      {shownCommand && (
        <CommandPane session={session} commands={commands} shown={shownCommand} onShow={chooseCommand} />
      )}
    </Tabs.Root>
  )
}

/** What a session's artifacts are building. `action` is the one to start at. */
export function Workbench({ action }: { action?: string }) {
  const view = useAtomValue(workbenchAtom)
  return view && <Bench key={action} view={view} action={action} />
}
