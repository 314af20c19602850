import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import type { AccountSupport } from '../accounts.ts'
import type { Machine, RunOptions } from '../definition.ts'
import { maybe, maybeText } from '../lenient.ts'
import { KEY_VARIABLES, NO_KEYS_ARGUMENT } from './credentials.ts'

const status = z.object({ loggedIn: z.boolean(), email: maybeText, subscriptionType: maybeText, authMethod: maybeText })

export const accounts: AccountSupport = {
  keyVariables: KEY_VARIABLES,
  withoutSettingsKeys: [NO_KEYS_ARGUMENT],
  shared: [
    'settings.json',
    'CLAUDE.md',
    'keybindings.json',
    'agents/',
    'commands/',
    'hooks/',
    'output-styles/',
    'plugins/',
    'rules/',
    'skills/',
    'workflows/',
  ],
  status: {
    args: ['auth', 'status'],
    read({ stdout }) {
      const said = status.safeParse(parseJson(stdout)).data
      if (!said) return { state: 'unknown', detail: '“claude auth status” gave no answer.' }
      if (!said.loggedIn) return { state: 'signed-out' }
      const detail = [said.email, said.subscriptionType].filter(Boolean).join(', ')
      return { state: 'signed-in', detail: detail || said.authMethod }
    },
  },
}

const withServers = z.object({ mcpServers: maybe(z.record(z.string(), z.unknown())) })
const state = withServers.extend({ projects: maybe(z.record(z.string(), maybe(withServers))) }).catch({})

/**
 * Claude keeps the user's MCP servers in the file that also says who is signed in, so no link can share them. This
 * gives the arguments that pass on those servers alone.
 */
export async function sharedServerArguments(options: RunOptions, machine: Machine): Promise<string[]> {
  const { sharesWith, env, origin, folder } = options
  if (sharesWith === undefined) return []
  const home = env.HOME ?? env.USERPROFILE
  const isInHome = sharesWith.replaceAll('\\', '/') === `${home}/.claude`.replaceAll('\\', '/')
  const text = await machine.readText(`${isInHome ? home : sharesWith}/.claude.json`)
  const { mcpServers: everywhere, projects = {} } = state.parse(parseJson(text ?? ''))
  const isHere = (project: string) => `${origin ?? folder}/`.startsWith(`${project}/`)
  const nearest = Object.keys(projects)
    .filter(isHere)
    .sort((a, b) => b.length - a.length)[0]
  const mcpServers = { ...everywhere, ...projects[nearest ?? '']?.mcpServers }
  if (Object.keys(mcpServers).length === 0) return []
  return [`--mcp-config=${await machine.writeTemporary('mcp.json', JSON.stringify({ mcpServers }))}`]
}
