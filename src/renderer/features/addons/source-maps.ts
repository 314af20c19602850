import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping'
import { messageOf } from '#core/result.ts'

const FRAME = /([a-z]+:\/\/[^\s()]+):(\d+):(\d+)\)?$/gm

/** By the address of their script. Like the scripts, they stay for as long as the page is open. */
const maps = new Map<string, string>()

export function noteSourceMap(url: string, map: string): void {
  maps.set(url, map)
}

/** `file:line:column: message`, at the innermost call that is in an addon's source. */
export function explain(thrown: unknown): string {
  const stack = (thrown instanceof Error && thrown.stack) || ''
  for (const [, url = '', line, column] of stack.matchAll(FRAME)) {
    const map = maps.get(url)
    const place = map && originalPositionFor(new TraceMap(map), { line: Number(line), column: Number(column) - 1 })
    if (place && place.source !== null) return `${place.source}:${place.line}:${place.column + 1}: ${messageOf(thrown)}`
  }
  return messageOf(thrown)
}
