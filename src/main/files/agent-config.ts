import { stat } from 'node:fs/promises'
import { join } from 'node:path'

/** Through these a repository names hooks, plugins and MCP servers, which an agent starts before any prompt. */
const STARTS_PROGRAMS = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.mcp.json',
  '.codex/config.toml',
  '.gemini/settings.json',
  'opencode.json',
  'opencode.jsonc',
  '.opencode',
]

export async function agentConfigIn(folder: string): Promise<string[]> {
  const found = await Promise.all(
    STARTS_PROGRAMS.map((name) =>
      stat(join(folder, name)).then(
        () => [name],
        () => [],
      ),
    ),
  )
  return found.flat()
}
