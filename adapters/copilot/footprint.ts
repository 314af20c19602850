import { type FindFootprint, under } from '../footprint.ts'

const FILES = [
  ...['config.json', 'settings.json', 'permissions-config.json', 'providers.json'],
  ...['mcp-config.json', 'lsp-config.json', 'copilot-instructions.md'],
]
const FOLDERS = ['agents/', 'extensions/', 'hooks/', 'installed-plugins/', 'instructions/', 'pkg/', 'skills/']

export const footprint: FindFootprint = (env, home) => {
  const folder = env.COPILOT_HOME || `${home}/.copilot`
  const usualCache = `${env.XDG_CACHE_HOME || `${home}/.cache`}/copilot`
  // It signs in through GitHub's API, which commands can then reach too.
  const needsGitHub = env.COPILOT_OFFLINE !== 'true'
  return {
    folders: [folder],
    settings: under(folder, [...FILES, ...FOLDERS]),
    // It unpacks its own program there, and runs the newest that it finds.
    throwaway: [env.COPILOT_PKG_CACHE_HOME || env.COPILOT_CACHE_HOME || usualCache],
    // It exits if it cannot note its first start.
    firstFiles: [{ path: `${folder}/config.json`, text: JSON.stringify({ firstLaunchAt: new Date() }) }],
    // An id for its usage statistics.
    housekeeping: ['/.cache/Microsoft', '/Microsoft/DeveloperTools'],
    sites: needsGitHub ? ['*.githubcopilot.com', 'api.github.com'] : [],
    addressFiles: [env.COPILOT_PROVIDERS_CONFIG || `${folder}/providers.json`],
  }
}
