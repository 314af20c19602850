import { CODING } from '#core/capabilities.ts'
import type { AgentDefinition } from '../definition.ts'
import { accounts } from './accounts.ts'
import { createDriver } from './driver.ts'
import { footprint } from './footprint.ts'
import { COMMANDS } from './input.ts'
import { launch } from './launch.ts'
import { ownTerminal } from './own-terminal.ts'
import { codexFormat } from './parser.ts'

export const codexAdapter: AgentDefinition = {
  id: 'codex_local',
  name: 'Codex',
  capabilities: [...CODING, 'web_search'],
  command: 'codex',
  install: { command: 'npm install -g @openai/codex', url: 'https://developers.openai.com/codex/cli' },
  conversational: true,
  forks: true,
  usesHook: true,
  format: codexFormat,
  ownTerminal,
  accounts,
  footprint,
  commands: COMMANDS,
  launch,
  createDriver,
}
