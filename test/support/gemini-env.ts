import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { AGENTS_BIN } from './claude-env.ts'

const SETTINGS = {
  // Without a model, Gemini first asks another one which to use.
  model: { name: 'gemini-2.5-pro' },
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 2 },
}

/**
 * Writes the home's `.gemini/settings.json`, and gives an environment built from nothing, so that Gemini can reach
 * neither a real account nor its owner's files.
 */
export function geminiEnv(home: string, url: string, settings: object = {}): Record<string, string> {
  mkdirSync(join(home, '.gemini'), { recursive: true })
  writeFileSync(join(home, '.gemini/settings.json'), JSON.stringify({ ...SETTINGS, ...settings }))
  return {
    HOME: home,
    TMPDIR: home,
    PATH: [AGENTS_BIN, '/usr/bin', '/bin'].join(delimiter),
    LANG: 'C.UTF-8',
    GEMINI_API_KEY: 'dummy-key',
    GOOGLE_GEMINI_BASE_URL: url,
    // It would start twice, only to give itself more memory.
    GEMINI_CLI_NO_RELAUNCH: 'true',
  }
}
