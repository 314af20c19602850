import fuzzysort from 'fuzzysort'
import { File } from 'lucide-react'
import { useEffect, useState } from 'react'
import { openInViewer } from '../../state/files.ts'
import { baseName } from '../../ui/format.ts'
import { chooseEntry, SearchSheet, type SheetEntry } from '../palette/search-sheet.tsx'
import { useListing } from './use-listing.ts'

/** More than anyone reads before typing another letter. */
const MAX_SHOWN = 50

const LABELS = { sheet: 'Open a file', field: 'Open a file' }

function bestMatches(query: string, paths: string[]): string[] {
  if (query === '') return paths.slice(0, MAX_SHOWN)
  return fuzzysort.go(query, paths, { limit: MAX_SHOWN, threshold: 0 }).map(({ target }) => target)
}

function drawFile({ id: path }: SheetEntry) {
  return (
    <>
      <File className="muted" />
      <span className="ellipsis">{baseName(path)}</span>
      <span className="grow ellipsis muted small">{path.slice(0, Math.max(0, path.lastIndexOf('/')))}</span>
    </>
  )
}

/** Finds a file by some letters of its path. `cart:12` opens it at line 12. */
export function QuickOpen({ session, onClose }: { session: string; onClose(): void }) {
  const listing = useListing(session, false)
  const [typed, setTyped] = useState('')
  const [, query = '', lineText] = /^(.*?)(?::(\d*))?(?::\d*)?$/.exec(typed.trim()) ?? []
  const entries = bestMatches(query, listing?.ok ? listing.value.paths : []).map((path) => ({
    id: path,
    run: () => openInViewer(session, { path, line: Number(lineText) || undefined }),
  }))

  // Typed faster than git lists: Enter takes the best match once there is one.
  const [isEntered, setEntered] = useState(false)
  useEffect(() => {
    const [best] = entries
    if (isEntered && best) queueMicrotask(() => chooseEntry(best, onClose))
  }, [listing])

  return (
    <SearchSheet
      labels={LABELS}
      placeholder="Open a file. Add :12 for a line"
      query={typed}
      entries={entries}
      remark={listing && (listing.ok ? 'No file in this folder matches.' : listing.error)}
      draw={drawFile}
      onQuery={setTyped}
      onEnterEarly={() => setEntered(true)}
      onClose={onClose}
    />
  )
}
