import { Command } from 'cmdk'
import fuzzysort from 'fuzzysort'
import { File, Search } from 'lucide-react'
import { useEffect, useMemo, useState } from 'react'
import { flushSync } from 'react-dom'
import { openInViewer } from '../../state/files.ts'
import { baseName } from '../../ui/format.ts'
import { Overlay } from '../palette/overlay.tsx'
import { useListing } from './use-listing.ts'

/** More than anyone reads before typing another letter. */
const MAX_SHOWN = 50

const optionId = (index: number) => `quick-open-${index}`

/** Finds a file by some letters of its path. `cart:12` opens it at line 12. */
export function QuickOpen({ session, onClose }: { session: string; onClose(): void }) {
  const listing = useListing(session, false)
  const [typed, setTyped] = useState('')
  const [, query = '', lineText] = /^\s*(.*?)(?::(\d*))?(?::\d*)?\s*$/.exec(typed) ?? []
  const paths = useMemo(() => {
    const all = listing?.ok ? listing.value.paths : []
    if (query === '') return all.slice(0, MAX_SHOWN)
    return fuzzysort.go(query, all, { limit: MAX_SHOWN, threshold: 0 }).map(({ target }) => target)
  }, [listing, query])
  const [active, setActive] = useState('')

  function choose(path: string): void {
    // The dialog restores the focus first, so that the viewer can then take it.
    flushSync(onClose)
    queueMicrotask(() => openInViewer(session, { path, line: Number(lineText) || undefined }))
  }

  // Typed faster than git lists: Enter takes the best match once there is one.
  const [isEntered, setEntered] = useState(false)
  useEffect(() => {
    const [best] = paths
    if (isEntered && best !== undefined) queueMicrotask(() => choose(best))
  }, [isEntered, listing])

  const activeAt = paths.indexOf(active)
  return (
    <Overlay label="Open a file" onClose={onClose}>
      <Command
        className="palette"
        label="Open a file"
        value={active}
        onValueChange={setActive}
        shouldFilter={false}
        loop
      >
        <div className="palette-field row">
          <Search />
          {/* cmdk loses the active option when the list is filtered for it, so the ids are our own. */}
          <Command.Input asChild value={typed} onValueChange={setTyped} autoFocus>
            <input
              className="grow"
              placeholder="Open a file. Add :12 for a line"
              maxLength={200}
              aria-activedescendant={activeAt < 0 ? undefined : optionId(activeAt)}
              onKeyDown={({ key }) => key === 'Enter' && !listing && setEntered(true)}
            />
          </Command.Input>
        </div>
        <Command.List label="Files" hidden={paths.length === 0}>
          {paths.map((path, index) => (
            <Command.Item asChild key={path} value={path} onSelect={() => choose(path)}>
              <div id={optionId(index)} className="menu-item">
                <File className="muted" />
                <span className="ellipsis">{baseName(path)}</span>
                <span className="grow ellipsis muted small">{path.slice(0, Math.max(0, path.lastIndexOf('/')))}</span>
              </div>
            </Command.Item>
          ))}
        </Command.List>
        {listing && paths.length === 0 && (
          <p className="quick-open-remark muted" role="status">
            {listing.ok ? 'No file in this folder matches.' : listing.error}
          </p>
        )}
      </Command>
    </Overlay>
  )
}
