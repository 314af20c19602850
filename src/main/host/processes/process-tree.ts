import { execFile } from 'node:child_process'
import { constants } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { listProcesses, type ProcessInfo, windowsTool } from './process-list.ts'

/** Time to save state after SIGTERM; short, because quitting the app waits for it. */
const GRACE_MS = 2000
/** What outlives this many SIGKILLs is another user's or stuck in the kernel, and waiting will not help. */
const MAX_KILL_ROUNDS = 10
/** Listings start close together, as most trees end at once, and thin out because each reads every process. */
const FIRST_POLL_MS = 10
const LAST_POLL_MS = 200

/** A child of the caller's. Its pid stands for it only until `endedAt` is set. Times are epoch milliseconds. */
export interface TreeRoot {
  pid: number
  startedAt: number
  endedAt?: number
}

export interface Tree {
  /** The value of `RUN_ID_VARIABLE` that the tree was started with. */
  runId: string
  /** Needed where environments cannot be read: on Windows, and for some processes on macOS. */
  root?: TreeRoot
}

/** Sends SIGTERM to a tree, then SIGKILL, and resolves when it is gone. Spares the caller, and never rejects. */
export async function endTree(tree: Tree): Promise<void> {
  const killAt = performance.now() + GRACE_MS
  const seen = new Set<string>()
  let killRounds = 0
  let wasEmpty = false

  for (let poll = FIRST_POLL_MS; killRounds < MAX_KILL_ROUNDS; poll = Math.min(poll * 2, LAST_POLL_MS)) {
    const listing = await listProcesses(tree.runId).catch(() => rootAlone(tree.root))
    const members = selectTree(listing, tree.root, seen).filter(({ pid }) => pid !== process.pid)
    // A listing is no snapshot: one alone can miss a process that forks and exits while it is taken.
    if (members.length === 0 && wasEmpty) return
    wasEmpty = members.length === 0

    const fresh = members.filter((member) => !seen.has(identityOf(member)))
    for (const member of fresh) seen.add(identityOf(member))
    if (performance.now() < killAt) {
      await signalAll(fresh, 'SIGTERM')
    } else {
      await signalAll(members, 'SIGKILL')
      killRounds++
    }
    await delay(poll)
  }
}

/** The marked processes, the root, those `seen` before, and everything that these started or lead. */
export function selectTree(
  listing: ProcessInfo[],
  root: TreeRoot | undefined,
  seen: ReadonlySet<string>,
  platform = process.platform,
): ProcessInfo[] {
  const children = Map.groupBy(listing, ({ parent }) => parent)
  const followers = Map.groupBy(listing, ({ leader }) => leader)
  const members = new Set(
    listing.filter((info) => info.marked || seen.has(identityOf(info)) || (root && stemsFrom(root, info, platform))),
  )
  for (const member of members) {
    for (const other of [...(children.get(member.pid) ?? []), ...(followers.get(member.pid) ?? [])]) {
      // An older process is the child of an earlier owner of this pid.
      if (other.started >= member.started) members.add(other)
    }
  }
  return [...members]
}

export function identityOf({ pid, started }: ProcessInfo): string {
  return `${pid}@${started}`
}

/** The shell's convention: 128 + n for signal n. */
export function exitCodeOf(code: number | null, signal: NodeJS.Signals | null): number {
  return signal ? 128 + constants.signals[signal] : (code ?? 1)
}

function stemsFrom(root: TreeRoot, info: ProcessInfo, platform: NodeJS.Platform): boolean {
  if (root.endedAt === undefined) return info.pid === root.pid
  // On Windows an orphan still names its parent, and its age shows whether that was the root.
  return (
    platform === 'win32' && info.parent === root.pid && info.started >= root.startedAt && info.started <= root.endedAt
  )
}

/** When processes cannot be listed, the root at least can be ended. */
function rootAlone(root: TreeRoot | undefined): ProcessInfo[] {
  return root && root.endedAt === undefined ? [{ pid: root.pid, parent: process.pid, started: 0, marked: true }] : []
}

async function signalAll(processes: ProcessInfo[], signal: NodeJS.Signals): Promise<void> {
  if (processes.length === 0) return
  if (process.platform === 'win32') {
    // Console programs have no gentler way out. No /T: the tree was already chosen, with more care for reused pids.
    const args = ['/F', ...processes.flatMap(({ pid }) => ['/PID', String(pid)])]
    await new Promise((done) => execFile(windowsTool('taskkill.exe'), args, { windowsHide: true }, done))
    return
  }
  for (const { pid } of processes) {
    try {
      process.kill(pid, signal)
    } catch {
      // Gone already, or not ours to signal.
    }
  }
}
