import { type FindFootprint, under } from '../footprint.ts'

/** Its own service and list of models, and the providers that most of its users sign in to. */
const SITES = [
  'opencode.ai',
  '*.opencode.ai',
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

export const footprint: FindFootprint = (env, home) => {
  const config = `${env.XDG_CONFIG_HOME || `${home}/.config`}/opencode`
  const data = `${env.XDG_DATA_HOME || `${home}/.local/share`}/opencode`
  const state = `${env.XDG_STATE_HOME || `${home}/.local/state`}/opencode`
  const cache = `${env.XDG_CACHE_HOME || `${home}/.cache`}/opencode`
  const configFiles = under(config, ['opencode.json', 'opencode.jsonc', 'config.json'])
  const configFolders = [config, `${home}/.opencode`, ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : [])]
  // It installs its own package in each of those folders.
  const installs = [...configFolders, '/.opencode'].flatMap((folder) => under(folder, ['node_modules', 'package']))
  return {
    folders: [data, state, cache],
    secrets: [config],
    settings: [`${config}/`, `${data}/bin/`, `${cache}/bin/`],
    firstFiles: [...configFolders, '.opencode'].map((folder) => ({ path: `${folder}/.gitignore`, text: IGNORED })),
    housekeeping: [...installs, `${home}/.bun`],
    sites: SITES,
    addressFiles: env.OPENCODE_CONFIG ? [...configFiles, env.OPENCODE_CONFIG] : configFiles,
  }
}
