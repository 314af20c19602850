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

/** Gives the function that withdraws the request. If it has been sent by then, its answer still comes. */
export function highlightInTurn(request: HighlightRequest, onColours: (lines: Span[][]) => void): () => void {
  let wanted = true
  turn = turn.then(async () => {
    // Code that cannot be coloured is still readable.
    if (wanted) onColours(await highlight(request).catch(() => PLAIN))
  })
  return () => {
    wanted = false
  }
}

/** The colours of each line, off the UI thread. They lag behind the code, so a line may have none, or old ones. */
export function useHighlight(code: string, hint: string | undefined, before = ''): Span[][] {
  const [lines, setLines] = useState(PLAIN)
  useEffect(() => (hint && code ? highlightInTurn({ code, before, hint }, setLines) : undefined), [code, hint, before])
  return hint ? lines : PLAIN
}
