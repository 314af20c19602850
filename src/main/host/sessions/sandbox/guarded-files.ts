// On Linux a path is kept read-only by a mount on it. So a path that does not exist has no guard, and one loses its
// guard when it is replaced from outside. This makes up for both.
import { cp, lstat, mkdir, mkdtemp, rm, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { isWithin } from '../../../system/files/folder.ts'
import type { FilePlan } from '../../processes/sandbox/plan.ts'
import { isAsGitMakesIt, isGitPointer } from './new-repository.ts'

/** A write is reported just before it happens. */
const WRITE_SETTLES_MS = 50
/** A report has only a name to go by. Later than this, a file of that name is the user's own. */
const WRITE_COUNTS_MS = 2000
/** And so is one that was there this long before the report came, however busy the machine is. */
const LATEST_REPORT_MS = 30_000

interface Identity {
  /** Of the name itself, and of what it leads to. Both are empty if nothing is there. */
  entry: string
  target: string
}

interface Watched {
  path: string
  atStart: Identity
  /** Its own name, and those of the folders above it that were missing too. */
  names: string[]
}

export interface GuardedFiles {
  /** A write to a file of one of these names may have made a guarded path. */
  names: string[]
  /** It is checked a moment later. */
  noteWrite(path: string): void
  /** Reports may have been lost from this time until now, so whatever was made then counts as the sandbox's. */
  noteFlood(since: number): void
  /** A write there succeeds, and `check` judges it afterwards. */
  lacksGuard(path: string): boolean
  /** Takes away what the sandbox has made at a guarded path. Gives whether every guard still holds. */
  check(): Promise<boolean>
  /** Checks, and takes whatever is made from now on for the user's until the next write. */
  settle(): Promise<void>
}

async function identityOf(path: string): Promise<Identity> {
  const [entry, target] = await Promise.all([lstat, stat].map((read) => read(path).catch(() => undefined)))
  // A number is used again as soon as its file is gone, but not while a mount holds the file.
  return { entry: String(entry?.ino ?? ''), target: String(target?.ino ?? '') }
}

async function watch(path: string): Promise<Watched> {
  const atStart = await identityOf(path)
  const isMounted = atStart.entry !== '' && atStart.entry === atStart.target
  const names = isMounted ? [] : [basename(path)]
  for (let above = dirname(path); !isMounted && (await identityOf(above)).entry === ''; above = dirname(above)) {
    names.push(basename(above))
  }
  return { path, atStart, names }
}

function outermostOf(paths: string[]): string[] {
  const all = new Set(paths)
  const isInAnother = (path: string): boolean =>
    dirname(path) !== path && (all.has(dirname(path)) || isInAnother(dirname(path)))
  return paths.filter((path) => !isInAnother(path))
}

/** When a path came to be, in epoch milliseconds. An old file may have come with a folder that was missing too. */
async function arrivalOf({ path, names }: Pick<Watched, 'path' | 'names'>): Promise<number> {
  const stats = await Promise.all(names.map((_, up) => lstat(join(path, '../'.repeat(up)).replace(/\/$/, ''))))
  return Math.max(...stats.map(({ ctimeMs }) => ctimeMs))
}

/** Nothing is deleted, since the user may want what the agent wrote. */
async function setAside(path: string, data: string): Promise<string> {
  const parent = join(data, 'set-aside', 'sandbox')
  await mkdir(parent, { recursive: true })
  const kept = join(await mkdtemp(join(parent, 'refused-')), basename(path))
  // What cannot be copied, such as a pipe, must go all the same.
  await cp(path, kept, { recursive: true, verbatimSymlinks: true }).catch(() => {})
  await rm(path, { recursive: true, force: true })
  return kept
}

/** `fragile` are paths that the sandbox sees wrongly once they are made or replaced: old copies, and hidden files. */
export async function watchGuardedFiles(
  files: FilePlan,
  fragile: string[],
  data: string,
  onSetAside: (path: string, kept: string) => void,
): Promise<GuardedFiles> {
  const exposed = files.guarded.filter((path) => files.writable.some((root) => isWithin(root, path)))
  const watched = process.platform === 'linux' ? await Promise.all(outermostOf(exposed).map(watch)) : []
  const others = await Promise.all(fragile.map(async (path) => ({ path, atStart: await identityOf(path), names: [] })))
  const writtenAt = new Map<string, number>()
  /** In epoch milliseconds, until it has been checked. */
  let flood: { from: number; to: number } | undefined
  let soon: NodeJS.Timeout | undefined
  let last: NodeJS.Timeout | undefined
  const plainFolders = watched
    .filter(({ path, names }) => path.endsWith('/.git/config') && names.includes('.git'))
    .map(({ path }) => join(path, '../..'))
  let checking = Promise.resolve(true)

  async function isOfSandbox(path: string, names: string[]): Promise<boolean> {
    // Git never makes `commondir` in a repository's own folder, and it would move the whole configuration.
    if (names.includes('commondir')) return true
    const [during, isNamed] = [flood, names.some((name) => writtenAt.has(name))]
    if (names.length === 0 || !(during || isNamed)) return false
    const arrival = await arrivalOf({ path, names })
    if (isNamed && Date.now() - arrival < LATEST_REPORT_MS) return true
    return during !== undefined && arrival >= during.from && arrival <= during.to
  }

  async function holds({ path, atStart, names }: Watched): Promise<boolean> {
    const now = await identityOf(path)
    if (now.entry === atStart.entry) return now.target === atStart.target
    if (now.entry === '' || !(await isOfSandbox(path, names)) || (await isAsGitMakesIt(path))) return false
    onSetAside(path, await setAside(path, data))
    return atStart.entry === ''
  }

  async function checkAll(): Promise<boolean> {
    const startedAt = performance.now()
    const checkedFlood = flood && flood.to <= Date.now() ? flood : undefined
    for (const top of plainFolders) {
      const git = join(top, '.git')
      if ((await isGitPointer(top)) && (await isOfSandbox(git, ['.git']))) onSetAside(git, await setAside(git, data))
    }
    const results = await Promise.all([...watched, ...others].map((each) => holds(each).catch(() => false)))
    for (const [name, at] of writtenAt) if (startedAt - at > WRITE_COUNTS_MS) writtenAt.delete(name)
    if (flood === checkedFlood) flood = undefined
    return results.every(Boolean)
  }

  function check(): Promise<boolean> {
    checking = checking.then(checkAll).catch(() => false)
    return checking
  }

  function checkLater(): void {
    soon ??= setTimeout(() => {
      soon = undefined
      void check()
    }, WRITE_SETTLES_MS)
    clearTimeout(last)
    last = setTimeout(check, WRITE_COUNTS_MS + WRITE_SETTLES_MS)
  }

  return {
    check,
    names: watched.flatMap(({ names }) => names),
    lacksGuard: (path) => watched.some((each) => each.atStart.entry === '' && isWithin(each.path, path)),

    noteWrite(path) {
      writtenAt.set(basename(path), performance.now())
      checkLater()
    },

    noteFlood(since) {
      // A file's time comes from a clock that lags by a few milliseconds.
      flood = { from: flood?.from ?? since - WRITE_SETTLES_MS, to: Date.now() + WRITE_SETTLES_MS }
      checkLater()
    },

    async settle() {
      clearTimeout(soon)
      clearTimeout(last)
      soon = undefined
      await check()
      writtenAt.clear()
      flood = undefined
    },
  }
}
