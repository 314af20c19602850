// A process that is killed cannot remove its temporary folders, which may hold copies of the user's files. So each is
// named after its process, and the next host removes those of the dead.
import { lstat, readdir, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** A container that shares the folder has process ids of its own, so a fresh one may be in use there. */
const KEPT_MS = 10 * 60_000

const NAME = /^signalbox-[a-z]+-(\d+)-\w{6}$/

/** What to give `mkdtemp`. */
export function scratchPrefix(purpose: 'git' | 'hooks' | 'run' | 'sandbox', parent = tmpdir()): string {
  return join(parent, `signalbox-${purpose}-${process.pid}-`)
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0)
    return false
  } catch (error) {
    return Object(error).code === 'ESRCH'
  }
}

async function removeIfOwnAndOld(folder: string): Promise<void> {
  const stats = await lstat(folder)
  const isOwn = stats.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid)
  if (isOwn && Date.now() - stats.mtimeMs > KEPT_MS) await rm(folder, { recursive: true, force: true })
}

/** Never rejects. A sandbox's folder is in `/tmp` wherever the others are. */
export async function removeOrphanedScratch(parents = [tmpdir(), '/tmp']): Promise<void> {
  for (const parent of new Set(parents)) {
    for (const name of await readdir(parent).catch(() => [])) {
      const pid = NAME.exec(name)?.[1]
      if (pid && hasEnded(Number(pid))) await removeIfOwnAndOld(join(parent, name)).catch(() => {})
    }
  }
}
