import { useEffect, useMemo, useState } from 'react'
import { hasMoreLines } from './lines.ts'
import { type Diff, type DiffSource, readDiff } from './read-diff.ts'

/** Up to these a diff takes a few milliseconds, and is made at once so that its card never changes height. */
const AT_ONCE_CHARS = 100_000
const AT_ONCE_LINES = { compared: 400, read: 4000 }
/** Each line is an object that the UI thread has to receive; more would hold it for a second. */
const MAX_LINES = 400_000

/** `plain`: there will be no diff, and the source is to be shown as it is. */
export function useDiff(source: DiffSource): Diff | 'pending' | 'plain' {
  const atOnce = useMemo(() => {
    const texts = 'diff' in source ? [source.diff] : [source.oldText, source.newText]
    if (hasMoreLines(texts, MAX_LINES)) return 'plain'
    const isBig =
      texts.reduce((sum, text) => sum + text.length, 0) > AT_ONCE_CHARS ||
      hasMoreLines(texts, AT_ONCE_LINES['diff' in source ? 'read' : 'compared'])
    return isBig ? undefined : readDiff(source)
  }, [source])

  const [later, setLater] = useState<{ source: DiffSource; diff: Diff | 'plain' }>()
  useEffect(() => {
    if (atOnce) return
    // One of its own, so that closing the card ends the work.
    const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
    const finish = (diff: Diff | 'plain') => {
      worker.terminate()
      setLater({ source, diff })
    }
    worker.onmessage = ({ data }: MessageEvent<Diff>) => finish(data)
    worker.onerror = () => finish('plain')
    worker.postMessage(source)
    return () => worker.terminate()
  }, [source, atOnce])

  return atOnce ?? (later?.source === source ? later.diff : 'pending')
}
