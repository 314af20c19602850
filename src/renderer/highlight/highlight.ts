import { useEffect, useRef, useState } from 'react'

/** Longer code stays plain: colouring it would keep the worker from everything else for seconds. */
const MAX_CHARS = 100_000

export interface Span {
  text: string
  color?: string
}

export interface HighlightRequest {
  id: number
  code: string
  hint: string
}

export interface HighlightReply {
  id: number
  lines: Span[][]
}

const waiting = new Map<number, (lines: Span[][]) => void>()
let worker: Worker | undefined
let nextId = 0

function highlight(code: string, hint: string): Promise<Span[][]> {
  if (!worker) {
    worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' })
    worker.onmessage = ({ data }: MessageEvent<HighlightReply>) => {
      waiting.get(data.id)?.(data.lines)
      waiting.delete(data.id)
    }
  }
  const request: HighlightRequest = { id: nextId++, code, hint }
  worker.postMessage(request)
  return new Promise((resolve) => waiting.set(request.id, resolve))
}

/** The colours of each line, off the UI thread. While code streams in they lag, so a line may have none yet. */
export function useHighlight(code: string, hint: string | undefined): Span[][] {
  const [lines, setLines] = useState<Span[][]>([])
  const turn = useRef(Promise.resolve())
  useEffect(() => {
    if (!hint || code.length > MAX_CHARS) return
    let latest = true
    turn.current = turn.current.then(async () => {
      if (latest) setLines(await highlight(code, hint))
    })
    return () => {
      latest = false
    }
  }, [code, hint])
  return lines
}
