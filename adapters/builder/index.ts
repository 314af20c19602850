import { BUILDER } from '#core/builder.ts'
import { createAcpAdapter } from '../acp/index.ts'
import type { AgentDefinition } from '../definition.ts'

/** Any model behind an OpenAI-compatible server, building through artifacts. Its program is src/main/builder-agent. */
export const builderAdapter: AgentDefinition = {
  ...createAcpAdapter({ id: BUILDER, name: 'Builder', command: 'builder-agent' }),
  capabilities: ['file_read', 'file_write', 'bash_execute'],
  bundled: 'builder-agent',
  artifacts: true,
}
