import type { Credentials, Launch, RunOptions } from '../definition.ts'

const MEANS_NO = /^(0|false|no|off|)$/i

export const KEY_VARIABLES = ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN', 'CLAUDE_CODE_OAUTH_TOKEN']

/** Settings that blank each key which a settings file can name. Any of those would win over the sign-in. */
export const NO_KEYS = { apiKeyHelper: '', env: Object.fromEntries(KEY_VARIABLES.map((name) => [name, ''])) }
export const NO_KEYS_ARGUMENT = `--settings=${JSON.stringify(NO_KEYS)}`

export function readCredentials(env: RunOptions['env']): Credentials {
  const useLocalCredentials = !MEANS_NO.test(env.CLAUDE_LOCAL_CREDENTIALS?.trim() ?? '')
  return { useLocalCredentials, apiKey: useLocalCredentials ? undefined : env.ANTHROPIC_API_KEY?.trim() || undefined }
}

/** A key outranks the CLI's own sign-in, so choosing the sign-in means keeping the key from it. */
export function credentialVariables({ apiKey, useLocalCredentials }: Credentials): Launch['env'] {
  if (useLocalCredentials) return { ANTHROPIC_API_KEY: undefined }
  return apiKey ? { ANTHROPIC_API_KEY: apiKey, CLAUDE_LOCAL_CREDENTIALS: undefined } : {}
}
