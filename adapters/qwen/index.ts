import { CODING } from '#core/capabilities.ts'
import { type AcpAgent, createAcpAdapter } from '../acp/index.ts'
import type { AgentDefinition } from '../definition.ts'
import { footprint } from './footprint.ts'

/** Over ACP these would wait for an answer that has no way back, work outside any turn, or move to another folder. */
const EXCLUDED_TOOLS = [
  ...['ask_user_question', 'agent', 'workflow', 'team_create', 'create_sub_session'],
  ...['cron_create', 'loop_wakeup', 'enter_worktree', 'exit_worktree'],
]

const QWEN: AcpAgent = {
  id: 'qwen_local',
  name: 'Qwen Code',
  capabilities: [...CODING, 'web_fetch'],
  command: 'qwen',
  install: { command: 'npm install -g @qwen-code/qwen-code', url: 'https://github.com/QwenLM/qwen-code' },
  args: ['--acp', `--exclude-tools=${EXCLUDED_TOOLS.join(',')}`],
  footprint,
  usesHook: true,
}

export const qwenAdapter: AgentDefinition = {
  ...createAcpAdapter(QWEN),
  replaceable: true,
  // Like Gemini CLI, it takes its own variables from this.
  configFiles: ['.env'],

  async prepare(options, machine) {
    const { prepareRun } = await import('./prepare.ts')
    return createAcpAdapter({ ...QWEN, ...(await prepareRun(options, machine)) })
  },
}
