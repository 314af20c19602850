import { listProcesses, type ProcessInfo } from './process-list.ts'

/**
 * The sessions named in the environments of a process and of those that started or lead it. A process can clear its
 * own environment, but not its parent's.
 */
export async function agentSessionsAbove(pid: number): Promise<string[]> {
  const byPid = new Map((await listProcesses('')).map((info) => [info.pid, info]))
  const lineage = new Set<ProcessInfo | undefined>([byPid.get(pid)])
  for (const info of lineage) {
    if (!info || info.pid === process.pid) continue
    lineage.add(byPid.get(info.parent))
    if (info.leader !== undefined) lineage.add(byPid.get(info.leader))
  }
  return [...lineage].flatMap((info) => info?.agentSession ?? [])
}
