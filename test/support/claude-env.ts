import { delimiter } from 'node:path'
import { fileURLToPath } from 'node:url'

/** Where the pinned agent CLIs are installed. */
export const AGENTS_BIN = fileURLToPath(new URL('../agents/node_modules/.bin', import.meta.url))

/** An environment built from nothing, so that Claude can reach neither a real account nor its owner's files. */
export function claudeEnv(home: string, url: string): Record<string, string> {
  return {
    HOME: home,
    CLAUDE_CODE_TMPDIR: home,
    PATH: [AGENTS_BIN, '/usr/bin', '/bin'].join(delimiter),
    LANG: 'C.UTF-8',
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy-key',
    CLAUDE_CODE_MAX_RETRIES: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
  }
}
