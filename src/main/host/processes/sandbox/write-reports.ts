import { basename, dirname } from 'node:path'
import { BoundedMap } from '#core/bounded-map.ts'
import { accessTo, type FilePlan } from './plan.ts'
import type { WriteAttempt } from './protocol.ts'

/** The runtime's line for a write: `deny openat /etc/hosts` on Linux, `node(7) deny(1) file-write-create /x` on macOS. */
const WRITE_LINE = /^(?:deny (?!network|http|socks)|.* deny\(\d+\) file-write-)(\S+) (\/.*)$/
/** Programs try these in passing, and do without. */
const INCIDENTAL = /^\/(?:dev|proc|sys)(?:\/|$)|\/__pycache__(?:\/|$)/
/** A program that retries in a loop is reported this often. */
const REPEAT_MS = 500
const REMEMBERED_PATHS = 100

/** Gives the function that takes each line of the runtime's monitor, and passes on the few that the host needs. */
export function createWriteReports(
  files: FilePlan,
  watchedNames: string[],
  report: (attempt: WriteAttempt) => void,
): (line: string) => void {
  const reportedAt = new BoundedMap<string, number>(REMEMBERED_PATHS)
  const named = new Set(Object.values(files).flat())
  const isOpenAt = new BoundedMap<string, boolean>(REMEMBERED_PATHS)

  /** A build writes thousands of files a second. One that the plan does not name is like its folder. */
  function isOpen(path: string): boolean {
    const place = named.has(path) ? path : dirname(path)
    const answer = isOpenAt.get(place) ?? ['writable', 'throwaway'].includes(accessTo(files, place))
    isOpenAt.set(place, answer)
    return answer
  }

  return (line) => {
    const [, call = '', path] = WRITE_LINE.exec(line) ?? []
    if (!path || INCIDENTAL.test(path)) return
    const isRefused = !isOpen(path)
    if (!isRefused && !watchedNames.includes(basename(path))) return
    const now = performance.now()
    if (now - (reportedAt.get(path) ?? -REPEAT_MS) < REPEAT_MS) return
    reportedAt.set(path, now)
    report({ path, makesFolder: call.startsWith('mkdir'), isRefused })
  }
}
