import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { AGENTS_BIN } from './claude-env.ts'

/** Writes the home's `.qwen/settings.json`, and gives an environment built from nothing. */
export function qwenEnv(home: string, url: string, settings: { security?: object } = {}): Record<string, string> {
  const models = ['claude-sonnet-4-5', 'claude-haiku-4-5'].map((id) => ({ id, baseUrl: url, envKey: 'MODEL_KEY' }))
  const all = {
    model: { name: 'claude-sonnet-4-5' },
    modelProviders: { anthropic: models },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
    ...settings,
    security: { auth: { selectedType: 'anthropic' }, ...settings.security },
  }
  mkdirSync(join(home, '.qwen'), { recursive: true })
  writeFileSync(join(home, '.qwen/settings.json'), JSON.stringify(all))
  return {
    HOME: home,
    TMPDIR: home,
    PATH: [AGENTS_BIN, '/usr/bin', '/bin'].join(delimiter),
    LANG: 'C.UTF-8',
    MODEL_KEY: 'dummy-key',
    // It would start twice, only to give itself more memory.
    QWEN_CODE_NO_RELAUNCH: 'true',
  }
}
