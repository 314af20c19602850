// Starts one process in a sandbox. The runtime keeps its state for the whole process, so this is called only once.
import { type ChildProcess, type IOType, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { connect, Socket } from 'node:net'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { SandboxManager } from '@anthropic-ai/sandbox-runtime'
import type { MessageConnection, NotificationType } from 'vscode-jsonrpc'
import { shellWord } from '#core/command-words.ts'
import { scratchPrefix } from '../../../system/files/scratch.ts'
import { openJsonRpc } from '../../../system/json-rpc.ts'
import { listProcesses } from '../process-list.ts'
import type { Launch } from '../relay-protocol.ts'
import { createBridge } from './bridge.ts'
import { type Door, openDoor } from './door.ts'
import { watchForFloods } from './flood.ts'
import type { FilePlan, SandboxPlan } from './plan.ts'
import { FLOODED, GET_PLAN, HAS_TEMPORARY_FILES, JOIN_PORTS, MAY_CONNECT, PORTS_OUTSIDE, WROTE } from './protocol.ts'
import { filesystemConfig, namedInTmp, runtimeConfig } from './runtime-config.ts'
import { hasTemporaryFiles } from './temporary-files.ts'
import { createWriteReports } from './write-reports.ts'

/** Time to save state after SIGTERM, as for any other process. */
const GRACE_MS = 2000
const PROXY_USER = 'srt'

export interface Enclosure {
  child: ChildProcess
  /** Asks all that is inside to end, and resolves when it has or the time for that is up. */
  askToEnd(): Promise<void>
}

/** In `/tmp` itself, since the paths of sockets must be short. It is removed when this process exits. */
function makeOwnFolder(): string {
  const folder = realpathSync(mkdtempSync(scratchPrefix('sandbox', '/tmp')))
  for (const name of ['empty', 'tmp']) mkdirSync(join(folder, name))
  process.once('exit', () => {
    try {
      rmSync(folder, { recursive: true, force: true })
    } catch {
      // A program may have left a folder that cannot be emptied.
    }
  })
  return folder
}

function commandLine({ tools, insideScript, files }: SandboxPlan, { file, args }: Launch): string {
  const login = `${PROXY_USER}:${SandboxManager.getProxyAuthToken()}`
  const first = tools ? ['/bin/sh', insideScript, tools.socat, login, ...files.blockers, '--'] : []
  return `exec ${[...first, file, ...args].map(shellWord).join(' ')}`
}

function environmentFor({ withheldVariables }: SandboxPlan, { env }: Launch, temporary: string): Launch['env'] {
  const kept = Object.entries(env).filter(([name]) => !withheldVariables.includes(name))
  const gitSettings = Number(env.GIT_CONFIG_COUNT) || 0
  return {
    ...Object.fromEntries(kept),
    CLAUDE_CODE_TMPDIR: temporary,
    // Node's own `fetch` ignores the proxy unless it is told not to.
    NODE_USE_ENV_PROXY: '1',
    // Git would switch the files to a remote's branch, fail to record that it tracks it, and stay on the old one.
    GIT_CONFIG_COUNT: String(gitSettings + 1),
    [`GIT_CONFIG_KEY_${gitSettings}`]: 'branch.autoSetupMerge',
    [`GIT_CONFIG_VALUE_${gitSettings}`]: 'false',
  }
}

/** The words that run a program with the pinned home in place of the real one, which the runtime cannot do. */
function withHome({ tools, home }: SandboxPlan): string[] {
  if (!tools || !home) return []
  const mounts = home.entries.flatMap(({ path, link, isBlank }) =>
    link === undefined ? ['--bind-try', isBlank ? '/dev/null' : path, path] : ['--symlink', link, path],
  )
  const whole = ['--die-with-parent', '--dev-bind', '/', '/']
  return [tools.bwrap, ...whole, '--tmpfs', home.folder, ...mounts, '--remount-ro', home.folder, '--']
}

/** Joins the first ports, lets the program start, and keeps joining ports when the host says so. Gives a process inside. */
async function serveBridge(
  child: ChildProcess,
  plan: SandboxPlan,
  host: MessageConnection,
  door: Door,
): Promise<number | undefined> {
  const [orders, gate] = child.stdio.slice(3)
  if (!(orders instanceof Socket && gate instanceof Socket)) return undefined
  // They break when the sandbox ends.
  for (const pipe of [orders, gate]) pipe.on('error', () => {})
  const [outside] = await Promise.all([
    host.sendRequest(PORTS_OUTSIDE, { proxyPort: SandboxManager.getProxyPort() }),
    once(gate, 'data'),
  ])
  const processes = await listProcesses('')
  const childOf = (pid?: number) => processes.find(({ parent }) => parent === pid)?.pid
  // Each bubblewrap stays outside of what it makes.
  const inside = childOf(plan.home ? childOf(child.pid) : child.pid)
  if (!inside) throw new Error('The sandbox has ended.')
  const bridge = createBridge(inside, orders, door)
  if (plan.hookSocket) bridge.forwardHook()
  await bridge.join(outside)
  host.onRequest(JOIN_PORTS, (wanted) => bridge.join(wanted.outside))
  gate.end('\n')
  return inside
}

function reportWrites(host: MessageConnection, files: FilePlan, watchedNames: string[]): void {
  async function tell<Params extends object>(type: NotificationType<Params>, params: Params): Promise<void> {
    try {
      await host.sendNotification(type.method, params)
    } catch {
      // The host has gone, and this process is being ended.
    }
  }
  const takeLine = createWriteReports(files, watchedNames, (attempt) => tell(WROTE, attempt))
  const countReport = watchForFloods((since) => tell(FLOODED, { since }))
  SandboxManager.getSandboxViolationStore().subscribe((all) => {
    countReport()
    takeLine(all.at(-1)?.line ?? '')
  })
}

/** `address` is where the host gives the plan and answers questions. */
export async function enclose(address: string, launch: Launch, stdio: IOType): Promise<Enclosure> {
  const host = openJsonRpc(connect(address))
  host.listen()
  const plan = await host.sendRequest(GET_PLAN)
  const own = makeOwnFolder()
  const temporary = join(own, 'tmp')
  const doorSocket = join(own, 'door')
  const needed = namedInTmp(launch, [own, process.execPath, plan.insideScript, plan.javaAgent])
  const files: FilePlan = {
    ...plan.files,
    writable: [...plan.files.writable, temporary],
    readable: [...plan.files.readable, ...needed],
  }

  // The runtime makes empty files in its working folder if it may write there, and takes the rest from its environment.
  process.chdir(join(own, 'empty'))
  Object.assign(process.env, { TMPDIR: own, CLAUDE_CODE_TMPDIR: temporary, PATH: '/usr/bin:/bin' })
  if (launch.env.JAVA_TOOL_OPTIONS) process.env.JAVA_TOOL_OPTIONS = launch.env.JAVA_TOOL_OPTIONS

  const door = await openDoor(doorSocket, plan.hookSocket)
  const config = runtimeConfig(plan, launch, doorSocket)
  await SandboxManager.initialize(
    config,
    ({ host: name, port = 443 }) => host.sendRequest(MAY_CONNECT, { host: name, port }),
    true,
  )
  reportWrites(host, files, plan.watchedNames)

  const custom = { filesystem: filesystemConfig(files, plan.home) }
  const wrapped = await SandboxManager.wrapWithSandbox(commandLine(plan, launch), '/bin/sh', custom, undefined, {
    commandId: 'signalbox',
  })
  const [file = '', ...args] = [...withHome(plan), '/bin/sh', '-c', `exec ${wrapped}`]
  const child = spawn(file, args, {
    cwd: launch.cwd,
    env: environmentFor(plan, launch, temporary),
    stdio: plan.tools ? [stdio, stdio, stdio, 'pipe', 'pipe'] : stdio,
  })
  const exited = new Promise((resolve) => child.once('exit', resolve))
  // A program whose ports cannot be joined never starts.
  const inside = serveBridge(child, plan, host, door)
  inside.catch(() => child.kill('SIGKILL'))
  const mounted = [...files.readable, ...files.writable]
  host.onRequest(HAS_TEMPORARY_FILES, async ({ since }) => hasTemporaryFiles(since, temporary, await inside, mounted))

  return {
    child,
    async askToEnd() {
      if (!plan.tools) return
      for (const pipe of child.stdio.slice(3)) pipe?.destroy()
      await Promise.race([exited, delay(GRACE_MS)])
    },
  }
}
