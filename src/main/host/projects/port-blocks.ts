import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { ok, type Result } from '#core/result.ts'
import type { Environment } from '../processes/environment.ts'
import { listListeners } from '../processes/listeners.ts'
import { PORT_VARIABLE } from '../processes/process-list.ts'
import type { Store } from '../store/store.ts'

export const BLOCK_SIZE = 10
/** The blocks lie above the ports that servers take by default, and below those that a system gives to clients. */
const LOWEST_PORT = 20_000
const BLOCKS = 1200

/** Gives each workspace ten ports, and the same ten for as long as its folder is there. */
export interface PortBlocks {
  /** Nothing, until a process of the workspace has needed it. */
  firstPortOf(workspace: string): number | undefined
  /** What every process of the workspace is given. */
  environmentOf(workspace: string): Promise<Environment>
}

/** Every block, from one that depends on the folder, so that two data folders seldom choose the same. */
function candidatesFor(workspace: string): number[] {
  const start = createHash('sha256').update(workspace).digest().readUInt32BE()
  return Array.from({ length: BLOCKS }, (_, index) => LOWEST_PORT + ((start + index) % BLOCKS) * BLOCK_SIZE)
}

export async function loadPortBlocks(store: Store): Promise<Result<PortBlocks>> {
  const stored = await store.read('portBlocks')
  if (!stored.ok) return stored
  const blocks = new Map(stored.value.map(({ workspace, firstPort }) => [workspace, firstPort]))

  function assign(workspace: string, portsInUse: number[]): number {
    const owners = new Map([...blocks].map(([owner, first]) => [first, owner]))
    const inUse = new Set(portsInUse.map((port) => port - (port % BLOCK_SIZE)))
    const quiet = candidatesFor(workspace).filter((first) => !inUse.has(first))
    const unowned = quiet.find((first) => !owners.has(first))
    const firstPort = unowned ?? quiet.find((first) => !existsSync(owners.get(first) ?? ''))
    // With more workspaces on the disk than blocks, the rest have to share.
    if (firstPort === undefined) return quiet[0] ?? LOWEST_PORT
    blocks.delete(owners.get(firstPort) ?? '')
    blocks.set(workspace, firstPort)
    void store.write({ op: 'port-block', block: { workspace, firstPort } })
    return firstPort
  }

  return ok({
    firstPortOf: (workspace) => blocks.get(workspace),

    async environmentOf(workspace) {
      const listeners = blocks.has(workspace) ? [] : await listListeners()
      const portsInUse = listeners.map(({ port }) => port)
      // Asked again, since another process of the workspace may have started meanwhile.
      const firstPort = blocks.get(workspace) ?? assign(workspace, portsInUse)
      return { [PORT_VARIABLE]: String(firstPort) }
    },
  })
}
