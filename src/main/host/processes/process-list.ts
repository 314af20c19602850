import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { readdir, readFile } from 'node:fs/promises'
import { uptime } from 'node:os'
import { win32 } from 'node:path'
import { promisify } from 'node:util'

/** Marks every process of a run. Unlike a parent or a session, it survives `nohup` and `setsid`. */
export const RUN_ID_VARIABLE = 'SIGNALBOX_RUN_ID'

/** Names the session in the environment of each agent, and so of all that it starts. */
export const AGENT_SESSION_VARIABLE = 'SIGNALBOX_AGENT_SESSION'

/** The first of a workspace's own ports. Each of its processes has it, so it also tells whose a server is. */
export const PORT_VARIABLE = 'SIGNALBOX_PORT'

/** Set for confine.ts alone, to the socket on which the host gives it its plan. */
export const SANDBOX_VARIABLE = 'SIGNALBOX_SANDBOX'

const ENCLOSURE = new RegExp(`(?:^|[\\0 ])${SANDBOX_VARIABLE}=`)
const FIRST_PORT = new RegExp(`(?:^|[\\0 ])${PORT_VARIABLE}=(\\d+)`)
const PORT = /(?:^|[\0 ])PORT=(\d+)/
const AGENT_SESSION = new RegExp(`(?:^|[\\0 ])${AGENT_SESSION_VARIABLE}=([\\w.:-]+)`)

/** Processes read from /proc at once: enough to fill the thread pool, far from any limit on open files. */
const PROC_BATCH = 32
/** In the flags of `/proc/PID/stat`. Most of a Linux system's processes have it, and none can be an agent's. */
const KERNEL_THREAD = 0x20_0000
/** `ps` prints every process's whole environment. */
const MAX_LISTING_BYTES = 256 * 1024 * 1024
/** PowerShell can take seconds to start on a cold machine. */
const LISTING_DEADLINE_MS = 10_000

const WINDOWS_QUERY =
  'Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { ' +
  '$_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds() -join [char]32 }'

const run = promisify(execFile)

export interface ProcessInfo {
  pid: number
  parent: number
  /** The leader of its session (Linux) or of its group (macOS). */
  leader?: number
  /** Tells it from a later process with the same pid. Clock ticks since boot on Linux, else epoch milliseconds. */
  started: number
  /** Its environment holds the run id that was asked for. */
  marked: boolean
  /** The value of `AGENT_SESSION_VARIABLE` that it was started with. */
  agentSession?: string
  /** The values of `PORT_VARIABLE` and of `PORT` that it was started with. */
  firstPort?: number
  port?: number
}

function variablesIn(environment: string): Pick<ProcessInfo, 'agentSession' | 'firstPort' | 'port'> {
  const numberOf = (variable: RegExp) => Number(variable.exec(environment)?.[1]) || undefined
  // What listens there is a sandbox's proxy, and no server of the workspace.
  const firstPort = ENCLOSURE.test(environment) ? undefined : numberOf(FIRST_PORT)
  return { agentSession: AGENT_SESSION.exec(environment)?.[1], firstPort, port: numberOf(PORT) }
}

/** The present, as `ProcessInfo.started` counts it. Linux has 100 clock ticks in a second. */
export const processClock = (): number =>
  process.platform === 'linux' ? Math.floor(uptime() * 100) - 1 : Date.now() - 1000

/** Every live process. Zombies are left out: they cannot be ended, and in a container nobody may ever reap them. */
export async function listProcesses(runId: string): Promise<ProcessInfo[]> {
  switch (process.platform) {
    case 'linux':
      return listFromProc(runId)
    case 'win32': {
      const powershell = windowsTool('WindowsPowerShell\\v1.0\\powershell.exe')
      return listWith(powershell, ['-NoProfile', '-NonInteractive', '-Command', WINDOWS_QUERY], parseWindowsListing)
    }
    default:
      return listWith('/bin/ps', ['-axEww', '-o', 'pid=,ppid=,pgid=,state=,lstart=,command='], (text) =>
        parsePsListing(text, runId),
      )
  }
}

/** By full path, because Windows looks in the current folder first. */
export function windowsTool(name: string): string {
  return win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name)
}

async function listWith(file: string, args: string[], parse: (text: string) => ProcessInfo[]): Promise<ProcessInfo[]> {
  const listing = run(file, args, {
    env: { ...process.env, LC_ALL: 'C' },
    maxBuffer: MAX_LISTING_BYTES,
    timeout: LISTING_DEADLINE_MS,
    windowsHide: true,
  })
  return parse((await listing).stdout).filter(({ pid }) => pid !== listing.child.pid)
}

async function listFromProc(runId: string): Promise<ProcessInfo[]> {
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name))
  const found: ProcessInfo[] = []
  for (let start = 0; start < pids.length; start += PROC_BATCH) {
    const batch = pids.slice(start, start + PROC_BATCH).map(async (pid) => {
      const stat = readStat(pid)
      if (Number(fieldsOf(stat)[6]) & KERNEL_THREAD) return
      const info = parseProcEntry(stat, await readEnviron(pid), runId)
      if (info) found.push(info)
    })
    await Promise.all(batch)
  }
  return found
}

/** Empty for a process that has just gone. The kernel answers from memory, far sooner than the thread pool would. */
function readStat(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/stat`, 'utf8')
  } catch {
    return ''
  }
}

/** Empty for a process that has just gone, or is another user's. It can block, as it reads that process's memory. */
function readEnviron(pid: string): Promise<string> {
  return readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')
}

/** The name before these fields is in brackets, and may hold spaces and brackets itself. */
function fieldsOf(stat: string): string[] {
  return stat.slice(stat.lastIndexOf(')') + 2).split(' ')
}

export function parseProcEntry(stat: string, environ: string, runId: string): ProcessInfo | undefined {
  const fields = fieldsOf(stat)
  const [state, parent, , session] = fields
  if (!session || state === 'Z' || state === 'X') return undefined
  return {
    pid: Number.parseInt(stat, 10),
    parent: Number(parent),
    leader: Number(session),
    started: Number(fields[19]),
    marked: `\0${environ}`.includes(`\0${RUN_ID_VARIABLE}=${runId}\0`),
    ...variablesIn(environ),
  }
}

export function parsePsListing(text: string, runId: string): ProcessInfo[] {
  return text.split('\n').flatMap((row) => {
    const match = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+(\w{3} \w{3} +\d+ [\d:]{8} \d{4})/.exec(row)
    if (!match) return []
    const [, pid, parent, group, state = '', started = ''] = match
    if (state.startsWith('Z')) return []
    const marked = `${row} `.includes(` ${RUN_ID_VARIABLE}=${runId} `)
    const ids = { pid: Number(pid), parent: Number(parent), leader: Number(group) }
    return { ...ids, started: Date.parse(started), marked, ...variablesIn(row) }
  })
}

/** Windows does not show the environment of another process, so none is marked. */
export function parseWindowsListing(text: string): ProcessInfo[] {
  return Array.from(text.matchAll(/^(\d+) (\d+) (\d+)\r?$/gm), ([, pid, parent, started]) => ({
    pid: Number(pid),
    parent: Number(parent),
    started: Number(started),
    marked: false,
  }))
}
