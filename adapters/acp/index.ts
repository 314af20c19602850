import { CODING } from '#core/capabilities.ts'
import type { Adapter } from '../adapter.ts'
import { createDriver } from './driver.ts'
import { acpFormat } from './parser.ts'

export { acpFormat }

export interface AcpAgent extends Pick<Adapter, 'id' | 'name' | 'command' | 'install' | 'capabilities'> {
  args?: string[]
  /** What a run adds to `args` and to the environment. */
  launch?: Adapter['launch']
}

/** Any agent that speaks version 1 of the Agent Client Protocol on stdin and stdout. */
export function createAcpAdapter({ args = [], launch, ...program }: AcpAgent): Adapter {
  return {
    capabilities: CODING,
    ...program,
    conversational: true,
    format: acpFormat,
    launch(options) {
      const added = launch?.(options)
      return { ...added, args: [...args, ...(added?.args ?? [])] }
    },
    createDriver,
  }
}
