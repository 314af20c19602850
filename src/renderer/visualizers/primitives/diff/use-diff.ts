import { useEffect, useMemo, useState } from 'react'
import { hasMoreLines } from './lines.ts'
import { type Diff, type DiffSource, readDiff } from './read-diff.ts'

/** Up to these a diff takes a few milliseconds, and is made at once so that its card never changes height. */
const AT_ONCE_CHARS = 100_000
const AT_ONCE_LINES = { compared: 400, read: 4000 }
/** Each line is an object that the UI thread has to receive; more would hold it for a second. */
const MAX_LINES = 400_000

/** `plain`: there will be no diff, and the source is to be shown as it is. */
type Outcome = Diff | 'plain'

/** Whether `later` is the same source, or the same with more at the end of its new text. */
function leadsTo(earlier: DiffSource | undefined, later: DiffSource | undefined): boolean {
  if (!earlier || !later || 'diff' in earlier || 'diff' in later) return earlier === later
  return (
    earlier.firstLine === later.firstLine &&
    earlier.oldText === later.oldText &&
    later.newText.startsWith(earlier.newText)
  )
}

/** `undefined` if it is work for a worker. */
export function diffAtOnce(source: DiffSource): Outcome | undefined {
  const texts = 'diff' in source ? [source.diff] : [source.oldText, source.newText]
  if (hasMoreLines(texts, MAX_LINES)) return 'plain'
  const isBig =
    texts.reduce((sum, text) => sum + text.length, 0) > AT_ONCE_CHARS ||
    hasMoreLines(texts, AT_ONCE_LINES['diff' in source ? 'read' : 'compared'])
  return isBig ? undefined : readDiff(source)
}

/** Each diff has its own worker. Gives the function that ends the work. */
export function diffInWorker(source: DiffSource, onDone: (outcome: Outcome) => void): () => void {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
  function finish(outcome: Outcome): void {
    worker.terminate()
    onDone(outcome)
  }
  worker.onmessage = ({ data }: MessageEvent<Diff>) => finish(data)
  worker.onerror = () => finish('plain')
  worker.postMessage(source)
  return () => worker.terminate()
}

/** A text may stream in faster than it is compared, so the last diff stays on screen until the next is ready. */
function useDiffInWorker(source: DiffSource | undefined): Outcome | undefined {
  const [asked, setAsked] = useState(source)
  const [done, setDone] = useState<{ source: DiffSource; outcome: Outcome }>()
  if (asked !== source && (asked === done?.source || !leadsTo(asked, source))) setAsked(source)

  useEffect(() => {
    return asked && diffInWorker(asked, (outcome) => setDone({ source: asked, outcome }))
  }, [asked])

  return leadsTo(done?.source, source) ? done?.outcome : undefined
}

export function useDiff(source: DiffSource): Outcome | 'pending' {
  const atOnce = useMemo(() => diffAtOnce(source), [source])
  const later = useDiffInWorker(atOnce ? undefined : source)
  return atOnce ?? later ?? 'pending'
}
