import type { AccountSupport } from '../accounts.ts'

export const accounts: AccountSupport = {
  keyVariables: ['CODEX_API_KEY', 'CODEX_ACCESS_TOKEN'],
  shared: [
    'config.toml',
    'hooks.json',
    'AGENTS.md',
    'AGENTS.override.md',
    'agents/',
    'hooks/',
    'plugins/',
    'prompts/',
    'rules/',
    'skills/',
  ],
  status: {
    args: ['login', 'status'],
    read({ code, stdout, stderr }) {
      const said = `${stdout}\n${stderr}`
      // The rest of that line is a part of the key.
      if (code === 0) return { state: 'signed-in', detail: /Logged in using (?:an )?(ChatGPT|API key)/.exec(said)?.[1] }
      if (said.includes('Not logged in')) return { state: 'signed-out' }
      return { state: 'unknown', detail: `“codex login status” ended with code ${code}.` }
    },
  },
}
