import { CAPABILITIES } from '#core/capabilities.ts'
import { createAcpAdapter } from '../acp/index.ts'

export const geminiAdapter = createAcpAdapter({
  id: 'gemini_local',
  name: 'Gemini CLI',
  capabilities: [...CAPABILITIES],
  command: 'gemini',
  install: { command: 'npm install -g @google/gemini-cli', url: 'https://github.com/google-gemini/gemini-cli' },
  args: ['--acp', '--approval-mode=default'],
  launch: ({ resources }) => ({
    // Naming a policy drops the user's own folder, so that is named too: second, because the first rule wins a tie.
    args: [`--policy=${resources}/agents/gemini-policy.toml`, '--policy=~/.gemini/policies'],
  }),
})
