import { type Listener, programOf, socketsOf } from './listeners.ts'
import { listProcesses, type ProcessInfo } from './process-list.ts'

/** A listening port, and what is known of the process behind it. */
export interface Server {
  port: number
  /** Empty if it is not known. */
  program: string
  /** The `SIGNALBOX_PORT` of the workspace that started it, if one did. */
  firstPort?: number
  /** The run command started it. */
  isRun: boolean
}

/** The process itself or its nearest ancestor that has a workspace's port. A process can clear its own environment. */
function nearestWithPort(info: ProcessInfo, byPid: Map<number, ProcessInfo>): ProcessInfo | undefined {
  const lineage = new Set<ProcessInfo | undefined>([info])
  for (const each of lineage) {
    // The host may itself have been started in a workspace, which does not make all its children that one's.
    if (!each || each.pid === process.pid) return undefined
    if (each.firstPort !== undefined) return each
    lineage.add(byPid.get(each.parent))
  }
  return undefined
}

/** Finds who holds each listener. It reads every process, so call it only when the listeners have changed. */
export async function identifyServers(listeners: Listener[]): Promise<Server[]> {
  const processes = await listProcesses('').catch(() => [])
  const byPid = new Map(processes.map((info) => [info.pid, info]))
  const holders = new Map<string, { pid: number; marked: ProcessInfo }>()
  for (const info of processes) {
    const marked = nearestWithPort(info, byPid)
    if (!marked) continue
    for (const socket of await socketsOf(info.pid)) holders.set(socket, { pid: info.pid, marked })
  }

  const servers = listeners.map(async ({ port, socket, program }): Promise<Server> => {
    const holder = holders.get(socket)
    if (!holder) return { port, program: program ?? '', isRun: false }
    const { firstPort, port: given } = holder.marked
    return { port, firstPort, program: program ?? (await programOf(holder.pid)), isRun: given === firstPort }
  })
  return Promise.all(servers)
}
