import type { Asked, Decision } from './policy/request.ts'
import type { Refusal } from './sandbox/refusal.ts'
import type { ArtifactRecord } from './session/artifacts.ts'
import type { Attachment } from './transcript/entry.ts'

/** The longest line, in either direction. It is held whole in memory, and agents' own limits lie below it. */
export const MAX_LINE_BYTES = 64 * 1024 * 1024

export const STREAMS = ['stdout', 'stderr', 'stdin', 'console'] as const
export type Stream = (typeof STREAMS)[number]

/** One line of a process's output, with enough beside it to give back the exact bytes. */
export interface Line {
  /** Without its line feed; a carriage return stays. */
  text: string
  /** The stream ended before a line feed. */
  unterminated?: boolean
  /** Present only when the line is not valid UTF-8, so that `text` is lossy. */
  bytes?: Uint8Array
}

export interface LogLine extends Line {
  stream: Stream
  /** Milliseconds since the epoch. */
  ts: number
  /** History that the agent sent again on resume: kept, never parsed. */
  replayed?: boolean
}

export interface StoredLine extends LogLine {
  /** Counts from 0 across all the runs of a session. */
  position: number
}

/** Why a run's process is gone. `crash` is written at the next start, for a run that was never closed. */
export type ExitReason = 'exited' | 'idle' | 'stopped' | 'quit' | 'crash'

/** What Signalbox itself writes to the log, as JSON on the `console` stream. */
export type ConsoleRecord =
  /** `checkpoint` names the files as they were before it. It is logged first, so that checkpoint may not exist. */
  | { type: 'prompt'; text: string; checkpoint?: string; attachments?: Attachment[] }
  /** The prompt before this was stopped before the agent got it. */
  | { type: 'withdrawn' }
  /** A request was put to the user. Its decision follows, unless Signalbox crashed first. */
  | ({ type: 'asked' } & Asked)
  | { type: 'decision'; decision: Decision }
  | { type: 'refused'; refusal: Refusal }
  | ArtifactRecord
  /**
   * With a `checkpoint`, it tells of files or a conversation that were replaced, and that checkpoint has them.
   * With `nextAgent`, that agent has the session from here on.
   */
  | { type: 'notice'; level: 'info' | 'warning' | 'error'; text: string; checkpoint?: string; nextAgent?: string }
  /** The last line of every run. `failure` says what went wrong, if the agent's own output does not. */
  | { type: 'exit'; reason: ExitReason; code?: number; failure?: string }

export function consoleLine(record: ConsoleRecord, ts: number): LogLine {
  return { stream: 'console', ts, text: JSON.stringify(record) }
}
