import { CODING } from '#core/capabilities.ts'
import { createAcpAdapter } from '../acp/index.ts'
import type { AgentDefinition } from '../definition.ts'
import { footprintOf, type Places } from './footprint.ts'
import { launch } from './launch.ts'
import { createProtections } from './protections.ts'

/** What sets opencode and a fork of it apart. Its folders, files and variables are named after its `command`. */
interface Member extends Places, Pick<AgentDefinition, 'id' | 'name' | 'install'> {}

export function createOpencodeAdapter(member: Member): AgentDefinition {
  const { id, name, command, install } = member
  return createAcpAdapter({
    id,
    name,
    command,
    install,
    // It searches the web only with some providers.
    capabilities: [...CODING, 'web_fetch'],
    args: ['acp'],
    launch: (options) => launch(command, options),
    footprint: footprintOf(member),
    protect: (context) => createProtections(name, context),
    usesHook: true,
  })
}
