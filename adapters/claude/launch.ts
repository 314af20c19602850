import type { Mode } from '#core/policy/request.ts'
import type { Launch, RunOptions } from '../definition.ts'
import { singleCallArguments } from './agent.ts'
import { credentialVariables, NO_KEYS, readCredentials } from './credentials.ts'

/** Claude asks about everything outside plan mode; Signalbox's policy answers for `edits` and `auto`. */
export function claudeMode(mode: Mode): 'plan' | 'default' {
  return mode === 'plan' ? 'plan' : 'default'
}

const SETTINGS = {
  // Otherwise, while planning, a classifier model decides in the user's place, and fails the turn behind a gateway.
  useAutoModeDuringPlan: false,
  // The commands inside a skill's text run as it loads, and no hook sees them.
  disableSkillShellExecution: true,
}

export function settingsFor({ confined, usesSignIn }: RunOptions): { env?: object } {
  return { ...SETTINGS, ...(confined && { sandbox: { enabled: false } }), ...(usesSignIn && NO_KEYS) }
}

/** In bare mode Claude calls no hook. The user's settings outrank the environment, so only a setting turns it off. */
const NOT_BARE = { CLAUDE_CODE_SIMPLE: '0' }

/** A second `--settings` would replace the user's own, deny rules and all. The driver then adds ours to theirs. */
export function hasOwnSettings({ args = [] }: Pick<RunOptions, 'args'>): boolean {
  return args.some((arg) => /^--settings(?:=|$)/.test(arg))
}

export function variablesFor(env: RunOptions['env']): Launch['env'] {
  return {
    ...credentialVariables(readCredentials(env)),
    // Inherited when Signalbox is started from inside Claude Code, it marks the agent as a nested one.
    CLAUDECODE: undefined,
    // Claude then saves a prompt before it answers, so a turn that is killed can still be resumed.
    CLAUDE_CODE_EAGER_FLUSH: '1',
  }
}

export function launch(options: RunOptions): Launch {
  const { mode, model, resume, forkAt, outputSchema, env } = options
  const settings = settingsFor(options)
  return {
    // Values are joined to their options, so that none can be taken for an option itself.
    args: [
      '--print',
      '--input-format=stream-json',
      '--output-format=stream-json',
      '--verbose',
      '--include-partial-messages',
      '--permission-prompt-tool=stdio',
      // Claude's own plan mode asks the model for a plan file. A single call is kept read-only by the hook alone.
      `--permission-mode=${outputSchema ? 'default' : claudeMode(mode)}`,
      ...singleCallArguments(outputSchema),
      ...(hasOwnSettings(options)
        ? []
        : [`--settings=${JSON.stringify({ ...settings, env: { ...settings.env, ...NOT_BARE } })}`]),
      ...(model ? [`--model=${model}`] : []),
      ...(resume ? [`--resume=${resume}`] : []),
      ...(forkAt ? ['--fork-session', `--resume-session-at=${forkAt}`] : []),
    ],
    env: { ...variablesFor(env), CLAUDE_CODE_SIMPLE: undefined },
  }
}
