import { applyEdits, type JSONPath, modify } from 'jsonc-parser'
import type { Launch, RunOptions } from '../definition.ts'

/**
 * In opencode the last rule that matches wins, and a key is a pattern. The two stars make keys that the user has not
 * written, so these go last and hold even if the plugin is not loaded. The plugin knows them by the stars.
 */
const RULES = {
  'bash**': 'ask',
  'edit**': 'ask',
  'web**': 'ask',
  // MCP tools are named SERVER_TOOL.
  '*_**': 'ask',
  // Nobody hears a subagent's requests, so without the plugin it would wait for ever.
  'task**': 'deny',
}

/** The user's JSON, which may have comments, with values added. If it has no place for them, opencode says why. */
function adding(json: string | undefined, values: [JSONPath, string][]): string | undefined {
  try {
    return values.reduce((text, [path, value]) => applyEdits(text, modify(text, path, value, {})), json?.trim() || '{}')
  } catch {
    return json
  }
}

export function launch({ resources, env }: RunOptions): Launch {
  const rules = Object.entries(RULES).map(([tool, action]): [JSONPath, string] => [[tool], action])
  const plugin = `${resources}/agents/opencode-plugin.mjs`
  return {
    args: [],
    env: {
      OPENCODE_PERMISSION: adding(env.OPENCODE_PERMISSION, rules),
      OPENCODE_CONFIG_CONTENT: adding(env.OPENCODE_CONFIG_CONTENT, [[['plugin', -1], plugin]]),
      OPENCODE_PURE: undefined,
      // Before it loads a plugin, opencode waits for a package of its own. Offline, retries take over a minute.
      ...(env.npm_config_fetch_retries === undefined && { npm_config_fetch_retries: '0' }),
    },
  }
}
