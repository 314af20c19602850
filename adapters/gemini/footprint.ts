import { type FindFootprint, under } from '../footprint.ts'

const FILES = ['settings.json', 'trustedFolders.json', 'trusted_hooks.json', '.env', 'GEMINI.md']
const FOLDERS = ['agents/', 'commands/', 'extensions/', 'hooks/', 'policies/', 'skills/', 'tmp/bin/']
const SITES = [
  'generativelanguage.googleapis.com',
  'cloudcode-pa.googleapis.com',
  '*aiplatform.googleapis.com',
  'oauth2.googleapis.com',
]

export const footprint: FindFootprint = (env, home) => {
  const folder = `${env.GEMINI_CLI_HOME || home}/.gemini`
  return {
    folders: [folder],
    settings: under(folder, [...FILES, ...FOLDERS]),
    sites: SITES,
    // Its usage statistics, and the name of the account.
    needlessSites: ['play.googleapis.com', 'www.googleapis.com'],
    addressFiles: under(folder, ['.env']),
    cloud: env.GOOGLE_GENAI_USE_VERTEXAI && !env.GOOGLE_API_KEY ? 'google' : undefined,
  }
}
