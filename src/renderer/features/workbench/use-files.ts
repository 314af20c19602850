import { useEffect, useRef, useState } from 'react'
import type { Draft, WorkbenchView } from '#core/contract/artifacts.ts'
import { ok } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import { useLoaded } from '../../ui/use-loaded.ts'
import { filesTouched } from '../changes/use-changes.ts'

/** Changes whenever the folder may have: by an action, by a rewind, or while the user was in another window. */
export function useDiskVersion({ settled, drafts, commands }: WorkbenchView): string {
  const [touches, setTouches] = useState(0)
  useEffect(() => {
    const touch = () => setTouches((before) => before + 1)
    const unsubscribe = filesTouched.subscribe(touch)
    window.addEventListener('focus', touch)
    return () => {
      unsubscribe()
      window.removeEventListener('focus', touch)
    }
  }, [])
  const written = drafts.findLast(({ state }) => state === 'written')?.id
  return [touches, settled, written, commands.findLast(({ running }) => !running)?.id].join()
}

/** The text of a file that is not written. While it streams, only what is new is fetched. */
function useDraftText(session: string, draft: Draft | undefined): string | undefined {
  const [known, setKnown] = useState({ version: '', text: '' })
  const [asking, setAsking] = useState(false)
  const id = draft?.state === 'written' ? undefined : draft?.id
  // At its closing tag a file loses any fence around it.
  const version = `${id} ${draft?.state}`
  const behind = known.version !== version || known.text.length < (draft?.length ?? 0)

  useEffect(() => {
    if (id === undefined || !behind || asking) return
    const start = known.version === version ? known.text : ''
    setAsking(true)
    void bridge.draftText({ session, draft: id, from: start.length }).then((rest) => {
      // `asking` stays set: the session has no workbench any more, and asking again would never end.
      if (!rest.ok) return
      setKnown({ version, text: start + rest.value })
      setAsking(false)
    })
  }, [session, id, version, behind, asking, known])

  return id === undefined ? undefined : known.text
}

/** A file as it is on the disk, and the text that a draft has for it, if that is not on the disk yet. */
export function useFile(session: string, path: string, draft: Draft | undefined, diskVersion: string) {
  const disk = useLoaded(async () => {
    const read = await bridge.workbenchFile({ session, path })
    return read.ok ? ok({ ...read.value, diskVersion }) : read
  }, diskVersion)
  const drafted = useDraftText(session, draft)
  const unwritten = useRef(drafted)
  // A file that was just written keeps its draft on screen until the disk has been read again.
  const isDiskStale = disk?.ok && disk.value.diskVersion !== diskVersion
  if (drafted !== undefined || !isDiskStale) unwritten.current = drafted
  return { disk, unwritten: unwritten.current }
}
