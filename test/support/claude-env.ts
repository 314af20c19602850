import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** Where the pinned agent CLIs are installed. */
export const AGENTS_BIN = fileURLToPath(new URL('../agents/node_modules/.bin', import.meta.url))

export const CLAUDE_STATE = '.claude.json'

/** Until its onboarding is done, Claude's terminal interface ignores the model's URL and tries its real host. */
export function finishOnboarding(home: string): void {
  const file = join(home, CLAUDE_STATE)
  const state = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {}
  if (!state.hasCompletedOnboarding) writeFileSync(file, JSON.stringify({ ...state, hasCompletedOnboarding: true }))
}

/**
 * Prepares the home, and gives an environment built from nothing, so that Claude can reach neither a real account nor
 * its owner's files.
 */
export function claudeEnv(home: string, url: string): Record<string, string> {
  finishOnboarding(home)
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
