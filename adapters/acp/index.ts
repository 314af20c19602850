import { CODING } from '#core/capabilities.ts'
import type { AgentDefinition, DriverContext, RunOptions } from '../definition.ts'
import { createDriver } from './driver.ts'
import { acpFormat } from './parser.ts'
import type { Protections } from './protections.ts'

export { acpFormat }

export interface AcpAgent
  extends Pick<AgentDefinition, 'id' | 'name' | 'command' | 'install' | 'capabilities' | 'usesHook' | 'footprint'> {
  args?: string[]
  /** What a run adds to `args` and to the environment. */
  launch?: AgentDefinition['launch']
  protect?(context: DriverContext, options: RunOptions): Protections
}

/** Any agent that speaks version 1 of the Agent Client Protocol on stdin and stdout. */
export function createAcpAdapter({ args = [], launch, protect, ...program }: AcpAgent): AgentDefinition {
  return {
    capabilities: CODING,
    ...program,
    conversational: true,
    format: acpFormat,
    launch(options) {
      const added = launch?.(options)
      return { ...added, args: [...args, ...(added?.args ?? [])] }
    },
    createDriver: (context, options) => createDriver(context, options, protect?.(context, options)),
  }
}
