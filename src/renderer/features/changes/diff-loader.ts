import { BoundedMap } from '#core/bounded-map.ts'
import { type ChangedFile, type FileTexts, markOf, type Scope, type Sides } from '#core/changes/changes.ts'
import { MAX_TEXTS_AT_ONCE } from '#core/contract/limits.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { bridge } from '../../state/bridge.ts'
import type { DiffLine } from '../../visualizers/primitives/diff/lines.ts'
import type { Diff } from '../../visualizers/primitives/diff/read-diff.ts'
import { diffAtOnce, diffInWorker } from '../../visualizers/primitives/diff/use-diff.ts'

/** A few screens of files, so that scrolling back reads nothing again. */
const KEPT_DIFFS = 60

const TOO_LONG = 'This file has too many lines to compare. Open it in your editor.'

/** Every line of a file, and the contents that were compared. */
export interface LoadedDiff extends Sides {
  lines: DiffLine[]
}

/** Reads and compares the files of one review as they come into view. */
export interface DiffLoader {
  known(file: ChangedFile): Result<LoadedDiff> | undefined
  /** Gives the function that withdraws the request, for a file that has scrolled away. */
  load(file: ChangedFile, onLoaded: (diff: Result<LoadedDiff>) => void): () => void
}

interface Request {
  file: ChangedFile
  onLoaded(diff: Result<LoadedDiff>): void
  withdrawn: AbortSignal
}

function compare(texts: FileTexts, withdrawn: AbortSignal, onDone: Request['onLoaded']): void {
  const { before, after, oldText, newText } = texts
  const source = { oldText, newText, firstLine: 1 }
  const finish = (diff: Diff | 'plain') =>
    onDone(diff === 'plain' ? fail(TOO_LONG) : ok({ before, after, lines: diff.lines }))
  const atOnce = diffAtOnce(source)
  if (atOnce) finish(atOnce)
  else withdrawn.addEventListener('abort', diffInWorker(source, finish))
}

export function createDiffLoader(session: string, scope: Scope): DiffLoader {
  const diffs = new BoundedMap<string, Result<LoadedDiff>>(KEPT_DIFFS)
  const waiting = new Set<Request>()
  let isAsking = false

  function answer({ file, onLoaded, withdrawn }: Request, texts: Result<FileTexts>): void {
    if (!texts.ok) {
      onLoaded(texts)
      return
    }
    compare(texts.value, withdrawn, (diff) => {
      // The host may have listed the folder again since, and then the texts are those of a later change.
      diffs.set(markOf({ ...texts.value, path: file.path }), diff)
      onLoaded(diff)
    })
  }

  /** One call at a time, so that the files which a fast scroll passes over are never read. */
  async function askForWaiting(): Promise<void> {
    if (isAsking) return
    isAsking = true
    while (waiting.size > 0) {
      const requests = [...waiting].slice(0, MAX_TEXTS_AT_ONCE)
      for (const request of requests) waiting.delete(request)
      const read = await bridge.changedTexts({ session, scope, paths: requests.map(({ file }) => file.path) })
      for (const [index, request] of requests.entries()) {
        const texts = read.ok ? read.value[index] : read
        if (texts && !request.withdrawn.aborted) answer(request, texts)
      }
    }
    isAsking = false
  }

  return {
    known: (file) => diffs.get(markOf(file)),

    load(file, onLoaded) {
      const withdrawal = new AbortController()
      const request = { file, onLoaded, withdrawn: withdrawal.signal }
      waiting.add(request)
      // The other files of this render join the same call.
      queueMicrotask(askForWaiting)
      return () => {
        waiting.delete(request)
        withdrawal.abort()
      }
    },
  }
}
