import type { Mode } from '#core/policy/request.ts'
import type { Launch, RunOptions } from '../definition.ts'
import { singleCallArguments } from './agent.ts'
import { credentialVariables, readCredentials } from './credentials.ts'

/** Claude asks about everything outside plan mode; Signalbox's policy answers for `edits` and `auto`. */
export function claudeMode(mode: Mode): 'plan' | 'default' {
  return mode === 'plan' ? 'plan' : 'default'
}

/** Otherwise, while planning, a classifier model decides in the user's place, and fails the turn behind a gateway. */
const SETTINGS = JSON.stringify({ useAutoModeDuringPlan: false })

export function variablesFor(env: RunOptions['env']): Launch['env'] {
  return {
    ...credentialVariables(readCredentials(env)),
    // Inherited when Signalbox is started from inside Claude Code, it marks the agent as a nested one.
    CLAUDECODE: undefined,
    // Claude then saves a prompt before it answers, so a turn that is killed can still be resumed.
    CLAUDE_CODE_EAGER_FLUSH: '1',
  }
}

export function launch({ mode, model, resume, forkAt, outputSchema, env }: RunOptions): Launch {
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
      `--settings=${SETTINGS}`,
      ...(model ? [`--model=${model}`] : []),
      ...(resume ? [`--resume=${resume}`] : []),
      ...(forkAt ? ['--fork-session', `--resume-session-at=${forkAt}`] : []),
    ],
    env: variablesFor(env),
  }
}
