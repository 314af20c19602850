import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import type { RunOptions } from '../definition.ts'
import { type FindFootprint, type Footprint, under } from '../footprint.ts'
import { listOf, maybe } from '../lenient.ts'

const FILES = [
  'settings.json',
  'settings.local.json',
  'remote-settings.json',
  '.claude.json',
  '.config.json',
  'CLAUDE.md',
  'keybindings.json',
]
const FOLDERS = [
  'agents/',
  'commands/',
  'hooks/',
  'local/',
  'output-styles/',
  'plugins/',
  'rules/',
  'skills/',
  'workflows/',
]
const SITES = ['api.anthropic.com', 'console.anthropic.com', 'platform.claude.com', 'claude.ai']

function cloudOf(env: RunOptions['env']): Pick<Footprint, 'cloud' | 'sites'> {
  if (env.CLAUDE_CODE_USE_BEDROCK) {
    const region = env.AWS_REGION ?? 'us-east-1'
    const services = ['bedrock', 'bedrock-runtime', 'sts', 'oidc', 'portal.sso']
    return { cloud: 'aws', sites: services.map((service) => `${service}.${region}.amazonaws.com`) }
  }
  if (env.CLAUDE_CODE_USE_VERTEX)
    return { cloud: 'google', sites: ['*aiplatform.googleapis.com', 'oauth2.googleapis.com'] }
  if (env.CLAUDE_CODE_USE_FOUNDRY) {
    return {
      cloud: 'azure',
      sites: [`${env.ANTHROPIC_FOUNDRY_RESOURCE}.services.ai.azure.com`, 'login.microsoftonline.com'],
    }
  }
  return { sites: [] }
}

const limits = z
  .object({
    permissions: maybe(z.object({ deny: listOf(z.string()) })),
    sandbox: maybe(z.object({ filesystem: maybe(z.object({ denyRead: listOf(z.string()) })) })),
  })
  .catch({})

/** Those that are absolute or start at the home, and hold no wildcard but a last one. */
function unreadablePaths(text: string, home: string): string[] {
  const { permissions, sandbox } = limits.parse(parseJson(text))
  const ofRules = (permissions?.deny ?? []).flatMap((rule) => /^Read\(((?:~|\/)\/.*)\)$/.exec(rule)?.[1] ?? [])
  return [...ofRules, ...(sandbox?.filesystem?.denyRead ?? [])]
    .map((path) => path.replace(/^~(?=\/)/, () => home).replace(/\/\*{1,2}$/, ''))
    .filter((path) => path.startsWith('/') && !path.includes('*'))
}

export const footprint: FindFootprint = (env, home) => {
  const folder = env.CLAUDE_CONFIG_DIR || `${home}/.claude`
  const { cloud, sites } = cloudOf(env)
  return {
    folders: [folder],
    // With a folder named, that file lies in it, and the one in the home is another account's.
    secrets: env.CLAUDE_CONFIG_DIR ? [] : [`${home}/.claude.json`],
    settings: under(folder, [...FILES, ...FOLDERS]),
    // It sources the first two before each command, restores its settings from the third, and names files in the last by
    // its pid, which is the same in every sandbox.
    throwaway: under(folder, ['shell-snapshots', 'session-env', 'backups', 'sessions']),
    housekeeping: [
      `${folder}.lock`,
      `${home}/.claude.json`,
      `${folder}/.claude.json`,
      `${folder}/plugins`,
      `${home}/.cache/claude`,
      `${home}/.local/state/claude`,
      `${home}/.local/share/claude`,
    ],
    sites: [...SITES, ...sites],
    needlessSites: [
      'statsig.anthropic.com',
      'downloads.claude.ai',
      '*.ingest.us.sentry.io',
      'http-intake.logs.us5.datadoghq.com',
    ],
    addressFiles: under(folder, ['settings.json']),
    ownLimits: { file: `${folder}/settings.json`, hiddenBy: (text) => unreadablePaths(text, home) },
    cloud,
  }
}
