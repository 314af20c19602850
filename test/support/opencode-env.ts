import { readdirSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { AGENTS_BIN } from './claude-env.ts'

/** opencode downloads ripgrep when it finds none, so it gets the one that Codex comes with. */
function ripgrepFolder(): string {
  const codex = join(AGENTS_BIN, '../@openai')
  const found = readdirSync(codex, { recursive: true, encoding: 'utf8' }).find((path) => /[\\/]rg(\.exe)?$/.test(path))
  if (!found) throw new Error(`There is no ripgrep in ${codex}.`)
  return dirname(join(codex, found))
}

/** An environment built from nothing, so that opencode can reach neither a real account nor its owner's files. */
export function opencodeEnv(home: string, url: string, prefix = 'OPENCODE'): Record<string, string> {
  const config = {
    model: 'anthropic/claude-sonnet-4-5',
    enabled_providers: ['anthropic'],
    share: 'disabled',
    // A request for a title would follow the same script as the turn.
    agent: { title: { disable: true } },
    provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: 'dummy-key' } } },
  }
  return {
    HOME: home,
    TMPDIR: home,
    PATH: [AGENTS_BIN, ripgrepFolder(), '/usr/bin', '/bin'].join(delimiter),
    LANG: 'C.UTF-8',
    [`${prefix}_CONFIG_CONTENT`]: JSON.stringify(config),
    [`${prefix}_DISABLE_AUTOUPDATE`]: '1',
    [`${prefix}_DISABLE_MODELS_FETCH`]: '1',
    [`${prefix}_DISABLE_LSP_DOWNLOAD`]: '1',
    [`${prefix}_DISABLE_DEFAULT_PLUGINS`]: '1',
    npm_config_offline: 'true',
  }
}

export function kiloEnv(home: string, url: string): Record<string, string> {
  return { ...opencodeEnv(home, url, 'KILO'), KILO_TELEMETRY_LEVEL: 'off', KILO_DISABLE_SESSION_INGEST: '1' }
}
