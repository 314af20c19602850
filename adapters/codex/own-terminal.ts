import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import type { OwnTerminal } from '../definition.ts'
import { codexHistoryFormat } from './history.ts'

const fork = z.object({ payload: z.object({ history_base: z.object({ thread_id: z.string() }) }) })

export const ownTerminal: OwnTerminal = {
  resume: ({ resume, mode, model }) => ({
    args: [
      'resume',
      // Otherwise a background server outlives the interface, and keeps the thread from being resumed.
      '--no-daemon',
      ...(mode === 'plan' ? ['--sandbox=read-only'] : []),
      ...(model ? [`--model=${model}`] : []),
      resume,
    ],
  }),
  signIn: { args: ['login'] },
  history: {
    format: codexHistoryFormat,
    home: { variable: 'CODEX_HOME', fallback: '.codex' },
    pattern: (nativeId) => `sessions/*/*/*/rollout-*-${nativeId}.jsonl`,
    place(nativeId, _, now) {
      const time = now.toISOString().slice(0, 19).replaceAll(':', '-')
      return `sessions/${time.slice(0, 10).replaceAll('-', '/')}/rollout-${time}-${nativeId}.jsonl`
    },
    goesOnFrom: (firstLine) => fork.safeParse(parseJson(firstLine)).data?.payload.history_base.thread_id,
  },
}
