import type { Mode } from '#core/policy/request.ts'
import type { OwnTerminal } from '../definition.ts'
import { NO_KEYS_ARGUMENT } from './credentials.ts'
import { claudeHistoryFormat } from './history.ts'
import { hasOwnSettings, variablesFor } from './launch.ts'

/** Left alone, Claude opens in its own auto mode. Signalbox's relies on the guard, which cannot follow it there. */
const NEAREST_MODE: Record<Mode, string> = { plan: 'plan', ask: 'default', edits: 'acceptEdits', auto: 'acceptEdits' }

/** Claude names a longer folder by a hash of its own. */
const MAX_FOLDER_CHARS = 200

export const ownTerminal: OwnTerminal = {
  resume: ({ resume, mode, model, env, args, usesSignIn }) => ({
    args: [
      `--resume=${resume}`,
      `--permission-mode=${NEAREST_MODE[mode]}`,
      ...(model ? [`--model=${model}`] : []),
      ...(usesSignIn && !hasOwnSettings({ args }) ? [NO_KEYS_ARGUMENT] : []),
    ],
    env: variablesFor(env),
  }),
  signIn: { args: ['auth', 'login'], env: { CLAUDECODE: undefined } },
  history: {
    format: claudeHistoryFormat,
    home: { variable: 'CLAUDE_CONFIG_DIR', fallback: '.claude' },
    pattern: (nativeId) => `projects/*/${nativeId}.jsonl`,
    place: (nativeId, folder) =>
      folder.length > MAX_FOLDER_CHARS
        ? undefined
        : `projects/${folder.replace(/[^a-zA-Z0-9]/g, '-')}/${nativeId}.jsonl`,
  },
}
