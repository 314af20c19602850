import { applyEdits, modify } from 'jsonc-parser'
import type { Launch, RunOptions } from '../definition.ts'

/** The user's JSON, which may have comments, with the plugin added. If it has no place for it, opencode says why. */
function withPlugin(json: string | undefined, plugin: string): string | undefined {
  const text = json?.trim() || '{}'
  try {
    return applyEdits(text, modify(text, ['plugin', -1], plugin, {}))
  } catch {
    return json
  }
}

export function launch({ resources, env, hook }: RunOptions): Launch {
  return {
    args: [],
    env: {
      OPENCODE_CONFIG_CONTENT: withPlugin(env.OPENCODE_CONFIG_CONTENT, `${resources}/agents/opencode-plugin.mjs`),
      OPENCODE_PURE: undefined,
      SIGNALBOX_HOOK_ADDRESS: hook?.address,
      // Before it loads a plugin, opencode waits for a package of its own. Offline, retries take over a minute.
      ...(env.npm_config_fetch_retries === undefined && { npm_config_fetch_retries: '0' }),
    },
  }
}
