import { isDeepStrictEqual } from 'node:util'
import { builtInAdapters } from '#adapters/registry.ts'
import type { ListeningPort } from '#core/contract/dock.ts'
import { oneLine } from '#core/text.ts'
import { type Listener, listListeners } from '../processes/listeners.ts'
import { identifyServers, type Server } from '../processes/servers.ts'
import { BLOCK_SIZE, type PortBlocks } from '../projects/port-blocks.ts'
import type { Sandboxes } from './sandbox/sandboxes.ts'
import type { Sessions } from './sessions.ts'
import type { Docks } from './terminals/docks.ts'
import type { Terminals } from './terminals/terminals.ts'

/** A server is shown about as soon as it says that it is ready. */
const EAGER_LOOK_MS = 500
/** While something runs on in silence. */
const SLOW_LOOK_MS = 3000
/** How long after the last output or change a server may still be starting or ending. */
const EAGER_FOR_MS = 5000
/** A test run can open hundreds. */
const MAX_PORTS = 20
const NAME_CHARS = 24

/** Finds the ports on which the processes of workspaces listen. */
export interface Ports {
  of(workspace: string): ListeningPort[]
  /** Nothing is looked for while no workspace is watched, or while nothing runs in those that are. */
  watch(workspace: string, onChange: () => void): () => void
}

interface PortsNeeds {
  portBlocks: Pick<PortBlocks, 'firstPortOf'>
  sandboxes: Pick<Sandboxes, 'published'>
  sessions: Pick<Sessions, 'list' | 'onChange'>
  terminals: Pick<Terminals, 'onOutput'>
  docks: Pick<Docks, 'list' | 'busy' | 'onChange'>
}

/** Some agents listen for their own purposes, and serve nothing of the project. */
const isAgent = (program: string) =>
  builtInAdapters.some(({ command }) => command === program.replace(/^\.|\.exe$/g, ''))

export function createPorts({ portBlocks, sandboxes, sessions, terminals, docks }: PortsNeeds): Ports {
  const watchers = new Set<{ workspace: string; onChange(): void }>()
  let listeners: Listener[] = []
  let servers: Server[] = []
  let stirredAt = 0
  let next: { timer: NodeJS.Timeout; delay: number } | undefined
  let isLooking = false

  function portsOf(workspace: string): ListeningPort[] {
    const first = portBlocks.firstPortOf(workspace)
    if (first === undefined) return []
    const isInBlock = (port: number) => port >= first && port < first + BLOCK_SIZE
    // A container's port is held by its daemon, and Windows shows no process's environment.
    const isOwn = ({ port, firstPort }: Server) => (firstPort === undefined ? isInBlock(port) : firstPort === first)
    const run = docks.list(workspace).find(({ kind }) => kind === 'run')
    const own = servers.filter((server) => isOwn(server) && !isAgent(server.program))
    const ports = own.map((server): ListeningPort => {
      const { port, program } = server
      const isRun = server.isRun || (server.firstPort === undefined && port === first)
      if (run && isRun) return { port, name: run.name, isRun }
      return { port, name: oneLine(program, NAME_CHARS) || 'server', isRun: false }
    })
    const rank = ({ port, isRun }: ListeningPort) => (isRun ? 0 : 2) + (isInBlock(port) ? 0 : 1)
    // A server that listens on IPv4 and IPv6 has two sockets, and so has one in a sandbox.
    const distinct = [...new Map(ports.map((each) => [each.port, each])).values()]
    return distinct.sort((a, b) => rank(a) - rank(b) || a.port - b.port).slice(0, MAX_PORTS)
  }

  function runsIn(workspace: string): boolean {
    if (portsOf(workspace).length > 0 || docks.busy().some((each) => each.workspace === workspace)) return true
    const working = sessions.list().filter(({ status }) => status === 'working' || status === 'background')
    return working.some((session) => session.workspace === workspace)
  }

  function lookIn(delay: number): void {
    if (isLooking || (next && next.delay <= delay)) return
    clearTimeout(next?.timer)
    next = { delay, timer: setTimeout(look, delay).unref() }
  }

  async function look(): Promise<void> {
    next = undefined
    if (watchers.size === 0) return
    isLooking = true
    const found = [...(await listListeners()), ...sandboxes.published()]
    if (!isDeepStrictEqual(found, listeners)) {
      listeners = found
      servers = await identifyServers(found)
      for (const { onChange } of watchers) onChange()
    }
    isLooking = false
    if (performance.now() - stirredAt < EAGER_FOR_MS) lookIn(EAGER_LOOK_MS)
    else if ([...watchers].some(({ workspace }) => runsIn(workspace))) lookIn(SLOW_LOOK_MS)
  }

  /** Something has happened in a workspace, after which a server may come or go. */
  function stir(workspace: string, delay = EAGER_LOOK_MS): void {
    const isWatched = [...watchers].some((watcher) => watcher.workspace === workspace)
    // With no block, nothing has ever been started there.
    if (!isWatched || portBlocks.firstPortOf(workspace) === undefined) return
    stirredAt = performance.now()
    lookIn(delay)
  }

  sessions.onChange(({ workspace }) => stir(workspace))
  terminals.onOutput(stir)
  // At once, so that a server which the user has stopped is not shown for a moment longer.
  docks.onChange((workspace) => stir(workspace, 0))

  return {
    of: portsOf,

    watch(workspace, onChange) {
      const watcher = { workspace, onChange }
      watchers.add(watcher)
      stir(workspace, 0)
      return () => void watchers.delete(watcher)
    },
  }
}
