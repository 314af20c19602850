import { useEffect, useState } from 'react'
import type { Draft, WorkbenchView } from '#core/ipc/artifacts.ts'
import type { Result } from '#core/result.ts'
import { bridge } from '../bridge.ts'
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

/** The latest answer of `load`, which is asked again at each `version`. */
export function useLoaded<T>(load: () => Promise<Result<T>>, version: string): Result<T> | undefined {
  const [loaded, setLoaded] = useState<Result<T>>()
  useEffect(() => {
    let current = true
    void load().then((answer) => current && setLoaded(answer))
    return () => {
      current = false
    }
  }, [version])
  return loaded
}

/** The text of a file that is not written. While it streams, only what is new is fetched. */
export function useDraftText(session: string, draft: Draft | undefined): string | undefined {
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
      if (!rest.ok) return
      setKnown({ version, text: start + rest.value })
      setAsking(false)
    })
  }, [session, id, version, behind, asking, known])

  return id === undefined ? undefined : known.text
}
