import { CODING } from '#core/capabilities.ts'
import { createAcpAdapter } from '../acp/index.ts'
import { hookVariables } from '../acp/tool-hook.ts'
import type { AgentDefinition } from '../definition.ts'
import { footprint } from './footprint.ts'
import { createProtections } from './protections.ts'

export const copilotAdapter: AgentDefinition = {
  ...createAcpAdapter({
    id: 'copilot_local',
    name: 'Copilot CLI',
    capabilities: [...CODING, 'web_fetch'],
    command: 'copilot',
    install: { command: 'npm install -g @github/copilot', url: 'https://docs.github.com/copilot/how-tos/copilot-cli' },
    args: ['--acp'],
    launch: (options) => ({
      args: ['--plugin-dir', `${options.resources}/agents/copilot-plugin`],
      env: hookVariables(options),
    }),
    footprint,
    protect: (_, { folder }) => createProtections(folder),
    usesHook: true,
  }),
  replaceable: true,
  npmPackage: '@github/copilot',
}
