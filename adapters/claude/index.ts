import { CAPABILITIES } from '#core/capabilities.ts'
import type { AgentDefinition } from '../definition.ts'
import { credentialVariables } from './credentials.ts'
import { createDriver } from './driver.ts'
import { footprint } from './footprint.ts'
import { launch } from './launch.ts'
import { ownTerminal } from './own-terminal.ts'
import { claudeFormat } from './parser.ts'

export const claudeAdapter: AgentDefinition = {
  id: 'claude_local',
  name: 'Claude Code',
  capabilities: [...CAPABILITIES],
  command: 'claude',
  install: { command: 'npm install -g @anthropic-ai/claude-code', url: 'https://code.claude.com/docs/en/setup' },
  conversational: true,
  forks: true,
  format: claudeFormat,
  ownTerminal,
  footprint,
  launch,
  credentialVariables,
  createDriver,
}
