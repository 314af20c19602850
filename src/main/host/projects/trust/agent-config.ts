import { readdir, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'

/**
 * Through these a folder can make an agent run programs or allow itself steps: hooks, plugins, MCP servers and rules,
 * and skills, subagents and commands, which can bring their own.
 */
export const AGENT_CONFIG = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.claude/skills',
  '.claude/agents',
  '.claude/commands',
  '.claude/workflows',
  '.claude/scheduled_tasks.json',
  '.mcp.json',
  '.agents',
  '.codex',
  '.gemini',
  'opencode.json',
  'opencode.jsonc',
  '.opencode',
  '.openhands',
  '.qwen',
  'kilo.json',
  'kilo.jsonc',
  '.kilo',
  '.kilocode',
  '.kilocodemodes',
  '.github/agents',
  '.github/copilot',
  '.github/extensions',
  '.github/hooks',
  '.github/skills',
  '.github/lsp.json',
  '.github/mcp.json',
]

export interface ConfigFile {
  /** The folder that it configures. */
  folder: string
  name: string
}

/** Those of a commit's paths, in any of its folders, that configure an agent. Some file systems ignore case. */
export function agentConfigAmong(paths: string[], moreNames: string[]): string[] {
  const names = [...AGENT_CONFIG, ...moreNames].map((name) => `/${name.toLowerCase()}/`)
  // A link that is named like the folder above one can lead to anything.
  const folders = names.map((name) => name.slice(0, name.indexOf('/', 1) + 1))
  return paths.filter((path) => {
    const whole = `/${path.toLowerCase()}/`
    return names.some((name) => whole.includes(name)) || folders.some((folder) => whole.endsWith(folder))
  })
}

/** Codex's sandbox leaves empty folders of these names behind. */
async function holdsSomething(path: string): Promise<boolean> {
  try {
    const stats = await stat(path)
    return !stats.isDirectory() || (await readdir(path)).length > 0
  } catch {
    return false
  }
}

/** Agents also read the folders above theirs. What is in the home folder is the user's own. */
export async function findAgentConfig(start: string, home: string, moreNames: string[]): Promise<ConfigFile[]> {
  const folders = [start]
  for (let folder = start; dirname(folder) !== folder; folder = dirname(folder)) folders.push(dirname(folder))
  const candidates = folders
    .filter((folder) => folder !== home)
    .flatMap((folder) => [...AGENT_CONFIG, ...moreNames].map((name) => ({ folder, name })))
  const isThere = await Promise.all(candidates.map(({ folder, name }) => holdsSomething(join(folder, name))))
  return candidates.filter((_, index) => isThere[index])
}
