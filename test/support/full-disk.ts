import { execFileSync } from 'node:child_process'
import { onTestFinished } from 'vitest'

/** A file size limit on this process alone fails its writes as a full disk would. Gives the function that lifts it. */
export function fillDisk() {
  const limitFiles = (size) => void execFileSync('prlimit', [`--pid=${process.pid}`, `--fsize=${size}:`])
  onTestFinished(() => limitFiles('unlimited'))
  limitFiles(1)
  return () => limitFiles('unlimited')
}
