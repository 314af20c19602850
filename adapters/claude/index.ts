import { CAPABILITIES } from '#core/capabilities.ts'
import type { AgentDefinition } from '../definition.ts'
import { accounts, sharedServerArguments } from './accounts.ts'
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
  schedulingTools: ['CronCreate', 'ScheduleWakeup'],
  format: claudeFormat,
  ownTerminal,
  accounts,
  footprint,
  launch,
  credentialVariables,
  createDriver,

  async prepare(options, machine) {
    const { args, env } = launch(options)
    const servers = await sharedServerArguments(options, machine)
    return { launch: () => ({ args: [...args, ...servers], env }), createDriver }
  },
}
