import { DEMO_PROMPTS } from '#core/demo.ts'
import { createAcpAdapter } from '../acp/index.ts'
import type { AgentDefinition } from '../definition.ts'

/** A scripted agent that comes with Signalbox and needs no account. Its program is src/demo. */
export const demoAdapter: AgentDefinition = {
  ...createAcpAdapter({ id: 'demo', name: 'Demo (scripted)', command: 'demo-agent' }),
  capabilities: ['file_read', 'file_write', 'file_search', 'bash_execute'],
  bundled: 'demo-agent',
  artifacts: true,
  sample: { project: 'demo', prompt: DEMO_PROMPTS.fix },
}
