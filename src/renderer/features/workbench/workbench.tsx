import './workbench.css'
import { Tabs } from '@base-ui/react/tabs'
import { useAtomValue } from 'jotai'
import { useState } from 'react'
import type { WorkbenchView } from '#core/contract/artifacts.ts'
import type { Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { workbenchAtom } from '../../state/workbench.ts'
import { Empty } from '../../ui/empty.tsx'
import { useLoaded } from '../../ui/use-loaded.ts'
import { DraftTree } from './draft-tree.tsx'
import { FilePane } from './file-pane.tsx'
import { useDiskVersion } from './use-files.ts'
import type { Following } from './use-following.ts'

type Tab = 'code' | 'diff'

/**
 * The user's choice, which holds until `occasion` changes. Then the workbench follows the work again.
 * A new `request` chooses `requested`.
 */
function useChoice<T>(occasion: unknown, request: Following['request'], requested: T | undefined) {
  const [choice, setChoice] = useState({ occasion, request, value: requested })
  const choose = (value: T | undefined) => setChoice({ occasion, request, value })
  if (choice.request !== request) choose(requested)
  return [choice.occasion === occasion ? choice.value : undefined, choose] as const
}

function ListingRemark({ listed }: { listed: Result<{ more: boolean }> | undefined }) {
  if (listed?.ok === false) {
    return (
      <p className="listing-remark error small" role="alert">
        The files could not be listed. {listed.error}
      </p>
    )
  }
  return listed?.value.more && <p className="listing-remark muted small">The folder has more files than are listed.</p>
}

function Bench({ view, request, onChoice }: Following & { view: WorkbenchView }) {
  const { session, opened } = view
  const drafts = new Map(view.drafts.map((draft) => [draft.path, draft]))
  const asked = view.drafts.find(({ id }) => id === request?.action)?.path
  const [chosenTab, chooseTab] = useChoice<Tab>(opened, request, asked === undefined ? undefined : 'code')
  const [chosenPath, choosePath] = useChoice(opened, request, asked)
  const diskVersion = useDiskVersion(view)
  const listed = useLoaded(() => bridge.listFiles({ session }), diskVersion)

  const tab = chosenTab ?? 'code'
  // The file that waits for an approval matters more than the last one that arrived.
  const followed =
    view.drafts.find(({ state }) => state === 'streaming') ??
    view.drafts.find(({ state }) => state === 'waiting' || state === 'dropped') ??
    view.drafts.at(-1)
  const path = chosenPath ?? followed?.path

  function show(next: string): void {
    choosePath(next)
    onChoice()
  }

  function showTab(next: Tab): void {
    chooseTab(next)
    onChoice()
  }

  return (
    <Tabs.Root className="workbench" value={tab} onValueChange={showTab}>
      <Tabs.List className="tabs small" aria-label="Workbench">
        <Tabs.Tab value="code">Code</Tabs.Tab>
        <Tabs.Tab value="diff">Diff</Tabs.Tab>
      </Tabs.List>
      <Tabs.Panel value={tab} className="with-tree" tabIndex={-1}>
        <DraftTree onDisk={listed?.ok ? listed.value.paths : undefined} drafts={drafts} shown={path} onShow={show} />
        <div className="workbench-file">
          <ListingRemark listed={listed} />
          {path === undefined ? (
            <Empty title="No file is open" text="Choose one, or ask for something to be built." />
          ) : (
            <FilePane key={path} {...{ session, path, diskVersion }} draft={drafts.get(path)} asDiff={tab === 'diff'} />
          )}
        </div>
      </Tabs.Panel>
    </Tabs.Root>
  )
}

/** What a session's artifacts are building. */
export function Workbench(following: Following) {
  const view = useAtomValue(workbenchAtom)
  return view && <Bench view={view} {...following} />
}
