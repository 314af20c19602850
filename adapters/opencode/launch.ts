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

export function launch(command: string, { resources, env, hook }: RunOptions): Launch {
  const prefix = command.toUpperCase()
  const content = `${prefix}_CONFIG_CONTENT`
  return {
    args: [],
    env: {
      [content]: withPlugin(env[content], `${resources}/agents/opencode-plugin.mjs`),
      [`${prefix}_PURE`]: undefined,
      SIGNALBOX_PLUGIN_HOST: command,
      SIGNALBOX_HOOK_ADDRESS: hook?.address,
      // Before it loads a plugin, opencode waits for a package of its own. Offline, retries take over a minute.
      ...(env.npm_config_fetch_retries === undefined && { npm_config_fetch_retries: '0' }),
    },
  }
}
