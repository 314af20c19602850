import { CODING } from '#core/capabilities.ts'
import { createAcpAdapter } from '../acp/index.ts'
import { footprint } from './footprint.ts'
import { launch } from './launch.ts'
import { createProtections } from './protections.ts'

export const opencodeAdapter = createAcpAdapter({
  id: 'opencode_local',
  name: 'opencode',
  // It searches the web only with some providers.
  capabilities: [...CODING, 'web_fetch'],
  command: 'opencode',
  install: { command: 'npm install -g opencode-ai', url: 'https://opencode.ai/docs' },
  args: ['acp'],
  launch,
  footprint,
  protect: createProtections,
  usesHook: true,
})
