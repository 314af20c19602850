import type { Mode } from '#core/policy/request.ts'
import type { OwnTerminal } from '../definition.ts'
import { claudeHistoryFormat } from './history.ts'
import { variablesFor } from './launch.ts'

/** Left alone, Claude opens in its own auto mode. Signalbox's relies on the guard, which cannot follow it there. */
const NEAREST_MODE: Record<Mode, string> = { plan: 'plan', ask: 'default', edits: 'acceptEdits', auto: 'acceptEdits' }

/** Claude names a longer folder by a hash of its own. */
const MAX_FOLDER_CHARS = 200

export const ownTerminal: OwnTerminal = {
  resume: ({ resume, mode, model, env }) => ({
    args: [`--resume=${resume}`, `--permission-mode=${NEAREST_MODE[mode]}`, ...(model ? [`--model=${model}`] : [])],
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
