import { useEffect, useState } from 'react'

export interface Span {
  text: string
  color?: string
}

/** Code is coloured a piece at a time, so a request costs the same however long the code grows. */
export interface HighlightRequest {
  code: string
  /** The piece before, which says whether this one starts inside a comment or a string. */
  before: string
  /** A fence label, an extension or a file name. */
  hint: string
}

const PLAIN: Span[][] = []

let worker: Worker | undefined
/** One request at a time, so that those for pieces which have changed or scrolled away are never sent. */
let turn = Promise.resolve()

function highlight(request: HighlightRequest): Promise<Span[][]> {
  return new Promise((resolve, reject) => {
    worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
    worker.onmessage = ({ data }: MessageEvent<Span[][]>) => resolve(data)
    worker.onerror = (error) => {
      worker?.terminate()
      worker = undefined
      reject(error)
    }
    worker.postMessage(request)
  })
}

/** The colours of each line, off the UI thread. They lag behind the code, so a line may have none, or old ones. */
export function useHighlight(code: string, hint: string | undefined, before = ''): Span[][] {
  const [lines, setLines] = useState(PLAIN)
  useEffect(() => {
    if (!hint || !code) return
    let wanted = true
    turn = turn.then(async () => {
      // Code that cannot be coloured is still readable.
      if (wanted) setLines(await highlight({ code, before, hint }).catch(() => PLAIN))
    })
    return () => {
      wanted = false
    }
  }, [code, hint, before])
  return hint ? lines : PLAIN
}
