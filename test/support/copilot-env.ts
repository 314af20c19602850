import { delimiter } from 'node:path'
import { AGENTS_BIN } from './claude-env.ts'

/** An environment built from nothing, in which Copilot needs no GitHub account and calls only the scripted model. */
export function copilotEnv(home: string, url: string): Record<string, string> {
  return {
    HOME: home,
    TMPDIR: home,
    PATH: [AGENTS_BIN, '/usr/bin', '/bin'].join(delimiter),
    LANG: 'C.UTF-8',
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: 'dummy-key',
    COPILOT_MODEL: 'claude-sonnet-4.6',
  }
}
