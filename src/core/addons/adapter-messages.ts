// The lines of JSON between the host and the process of an addon's adapter. They are stored, so their shapes stay.
import type { Answer, Mode } from '../policy/request.ts'
import type { AdapterReport, AdapterSession, Entry, StepRequest } from './public.ts'

export type ToAdapter =
  | ({ type: 'start' } & Pick<AdapterSession, 'folder' | 'mode' | 'model' | 'resume'>)
  | { type: 'prompt'; text: string; images: string[] }
  | { type: 'interrupt' }
  | { type: 'set-mode'; mode: Mode }
  | { type: 'set-model'; model?: string }
  | { type: 'answer'; id: number; answer: Answer }

export type FromAdapter =
  | { type: 'show'; entries: Entry[] }
  | { type: 'ask'; id: number; request: StepRequest }
  | { type: 'withdraw'; id: number }
  | { type: 'report'; report: AdapterReport }
  /** A line from the agent's program, or to it. It is only for the raw log. */
  | { type: 'read' | 'wrote'; line: string }
