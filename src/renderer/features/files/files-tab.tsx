import './files.css'
import { useAtomValue, useSetAtom } from 'jotai'
import { Search } from 'lucide-react'
import { useEffect, useRef, useState } from 'react'
import { count } from '#core/text.ts'
import { viewedFilesAtom, viewFileAtom } from '../../state/files.ts'
import { Button } from '../../ui/button.tsx'
import { Dot } from '../../ui/dot.tsx'
import { Empty } from '../../ui/empty.tsx'
import { FileTree } from '../../ui/file-tree/file-tree.tsx'
import { TreeToggle } from '../../ui/file-tree/tree-toggle.tsx'
import { FileViewer } from './file-viewer.tsx'
import { openQuickly } from './open-quickly.ts'
import { hasUnsavedAtom, recountUnsaved } from './unsaved.ts'
import { useListing } from './use-listing.ts'

interface Props {
  session: string
  /** The panel has been widened, so there is room for the tree beside a file. */
  isWide: boolean
  /** The user has asked for the tab or for a file, and it has yet to take the focus. */
  wantsFocus: boolean
  onFocused(): void
}

/** The files of a session's folder: a tree, and one of them open. */
export function FilesTab({ session, isWide, wantsFocus, onFocused }: Props) {
  const target = useAtomValue(viewedFilesAtom).get(session)
  const view = useSetAtom(viewFileAtom)
  const hasUnsaved = useAtomValue(hasUnsavedAtom)
  const [wantsTree, setWantsTree] = useState<boolean>()
  const showsTree = !target || (wantsTree ?? isWide)
  const listing = useListing(session, showsTree)
  const paths = listing?.ok ? listing.value.paths : undefined

  useEffect(() => recountUnsaved(session), [session])

  const box = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (!wantsFocus || target || !listing) return
    box.current?.querySelector<HTMLElement>('[role=tree]')?.focus()
    onFocused()
  }, [wantsFocus, target, listing, onFocused])

  function choose(path: string): void {
    // Whoever browses wants the next file too.
    setWantsTree(true)
    view(session, { path })
  }

  const mark = (path: string) => hasUnsaved(session, path) && <Dot tone="waiting" label="not saved" />
  const findButton = (
    <Button look="icon" aria-label="Open a file…" title="Open a file…" onClick={() => openQuickly(session)}>
      <Search />
    </Button>
  )
  const tools = (
    <>
      {findButton}
      <TreeToggle isShown={showsTree} onChange={setWantsTree} />
    </>
  )

  if (!target && listing?.ok === false) return <Empty title="The files could not be listed" text={listing.error} />
  if (!target && paths?.length === 0)
    return <Empty title="No files" text="The folder is empty, or git ignores all of it." />
  return (
    <>
      {!target && (
        <div className="panel-bar row small">
          <span className="file-name grow ellipsis muted">
            {listing?.ok && listing.value.more && 'The first '}
            {paths && count(paths.length, 'file')}
          </span>
          {findButton}
        </div>
      )}
      <div ref={box} className={target ? 'with-tree' : 'only-tree'}>
        {showsTree && paths && (
          <FileTree label="Files" sorted paths={paths} current={target?.path} mark={mark} onChoose={choose} />
        )}
        {target && (
          <FileViewer
            key={target.path}
            session={session}
            target={target}
            wantsFocus={wantsFocus}
            tools={tools}
            onFocused={onFocused}
          />
        )}
      </div>
    </>
  )
}
