import { type FindFootprint, under } from '../footprint.ts'

/** Its list of models, and the providers that most of its users sign in to. */
const SITES = [
  'models.dev',
  'api.anthropic.com',
  'api.openai.com',
  'auth.openai.com',
  'chatgpt.com',
  'generativelanguage.googleapis.com',
  'api.githubcopilot.com',
  'openrouter.ai',
  'api.deepseek.com',
  'api.groq.com',
  'api.mistral.ai',
  'api.x.ai',
]

const IGNORED = ['node_modules', 'package.json', 'package-lock.json', 'bun.lock', '.gitignore'].join('\n')

export interface Places {
  command: string
  /** The names of the folders that configure it, in a project and in the home folder. */
  configFolders: string[]
  /** More that it keeps to itself, in the home folder. */
  secretFolders?: string[]
  /** Folders beside its state that it must write, and that no session outside the sandbox may obey. */
  throwawayState?: string[]
  /** Its maker's own service. */
  sites: string[]
  needlessSites?: string[]
}

export function footprintOf({
  command,
  configFolders,
  secretFolders = [],
  throwawayState = [],
  sites,
  needlessSites,
}: Places): FindFootprint {
  return (env, home) => {
    const config = `${env.XDG_CONFIG_HOME || `${home}/.config`}/${command}`
    const data = `${env.XDG_DATA_HOME || `${home}/.local/share`}/${command}`
    const stateHome = env.XDG_STATE_HOME || `${home}/.local/state`
    const cache = `${env.XDG_CACHE_HOME || `${home}/.cache`}/${command}`
    const named = (variable: string) => [env[`${command.toUpperCase()}_${variable}`] || []].flat()
    const fileNames = [...new Set([command, 'opencode'])].flatMap((name) => [`${name}.json`, `${name}.jsonc`])
    const ofUser = [config, ...under(home, configFolders), ...named('CONFIG_DIR')]
    // It installs its own package in each of those folders.
    const installs = [...ofUser, ...under('', configFolders)].flatMap((folder) =>
      under(folder, ['node_modules', 'package']),
    )
    return {
      folders: [data, `${stateHome}/${command}`, cache],
      throwaway: under(stateHome, throwawayState),
      secrets: [config, ...under(home, secretFolders)],
      settings: [`${config}/`, `${data}/bin/`, `${cache}/bin/`],
      firstFiles: [...ofUser, ...configFolders].map((folder) => ({ path: `${folder}/.gitignore`, text: IGNORED })),
      housekeeping: [...installs, `${home}/.bun`, `${config}/.bash-permission-migrated`],
      sites: [...sites, ...SITES],
      needlessSites,
      addressFiles: [...under(config, [...fileNames, 'config.json']), ...named('CONFIG')],
    }
  }
}
