import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { AGENTS_BIN } from './claude-env.ts'

const configFor = (url: string) => `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[feedback]
enabled = false

[features]
plugins = false
apps = false

[tools.update_plan]
enabled = true

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"
request_max_retries = 0
stream_max_retries = 1
`

/**
 * Writes the home's `.codex/config.toml`, and gives an environment built from nothing, so that Codex can reach neither
 * a real account nor its owner's files.
 */
export function codexEnv(home: string, url: string): Record<string, string> {
  // Codex will not make its helper programs in a home that lies inside the temporary folder.
  const temporary = join(home, 'tmp')
  for (const folder of [join(home, '.codex'), temporary]) mkdirSync(folder, { recursive: true })
  writeFileSync(join(home, '.codex/config.toml'), configFor(url))
  return {
    HOME: home,
    TMPDIR: temporary,
    PATH: [AGENTS_BIN, '/usr/bin', '/bin'].join(delimiter),
    LANG: 'C.UTF-8',
    MOCK_API_KEY: 'dummy-key',
  }
}
