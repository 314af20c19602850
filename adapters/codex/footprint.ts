import { type FindFootprint, under } from '../footprint.ts'

const FILES = ['config.toml', 'hooks.json', '.env', 'AGENTS.md', 'AGENTS.override.md']
const FOLDERS = ['agents/', 'bin/', 'hooks/', 'packages/', 'plugins/', 'prompts/', 'rules/', 'skills/']

export const footprint: FindFootprint = (env, home) => {
  const folder = env.CODEX_HOME || `${home}/.codex`
  return {
    folders: [folder],
    settings: under(folder, [...FILES, ...FOLDERS]),
    // It sources the first before each command, and puts the second on the PATH.
    throwaway: under(folder, ['shell_snapshots', 'tmp', '.tmp']),
    housekeeping: under(folder, ['skills/.system', 'plugins/']),
    sites: ['api.openai.com', 'auth.openai.com', 'chatgpt.com'],
    needlessSites: ['ab.chatgpt.com'],
    // It brings its list of plugins up to date.
    needlessAtStart: ['github.com', '*.github.com'],
    addressFiles: under(folder, ['config.toml']),
  }
}
