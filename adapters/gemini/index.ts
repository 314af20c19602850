import { CAPABILITIES } from '#core/capabilities.ts'
import { type AcpAgent, createAcpAdapter } from '../acp/index.ts'
import type { AgentDefinition } from '../definition.ts'
import { footprint } from './footprint.ts'

const GEMINI: AcpAgent = {
  id: 'gemini_local',
  name: 'Gemini CLI',
  capabilities: [...CAPABILITIES],
  command: 'gemini',
  install: { command: 'npm install -g @google/gemini-cli', url: 'https://github.com/google-gemini/gemini-cli' },
  args: ['--acp', '--approval-mode=default'],
}

export const geminiAdapter: AgentDefinition = {
  ...createAcpAdapter(GEMINI),
  // In a folder that it trusts, Gemini takes its own variables from this, the address of its model among them.
  configFiles: ['.env'],
  footprint,

  async prepare(options, machine) {
    const { prepareRun } = await import('./prepare.ts')
    return createAcpAdapter({ ...GEMINI, ...(await prepareRun(options, machine)) })
  },
}
