import type { Format } from '#core/transcript/entry.ts'
import type { Usage } from '#core/transcript/item.ts'

/** What is known about a conversation as a whole. */
export interface About {
  nativeId?: string
  title?: string
  folder?: string
  usage?: Usage
}

/** What import needs to know about one record. What it looks like is the business of the format's parser. */
export interface RecordFacts extends About {
  /** The same for the same record in any copy of the history, if records have ids. */
  key?: string
  /** Milliseconds since the epoch; `NaN` if it gives a time that cannot be read. */
  ts?: number
  /** What a break in the log after this record would cut through. */
  within: 'nothing' | 'turn' | 'step'
}

/** One agent's history. */
export interface HistorySource {
  agent: string
  /** As in "This is not an OpenHands event". */
  recordName: string
  format: Format
  /** Reads one conversation's records in order, giving `undefined` for what is not one of its records. */
  createReader(): (value: unknown) => RecordFacts | undefined
}

/** The files that may hold one conversation, in order, and what the files around them say about it. */
export interface Candidate extends About {
  path: string
  files: string[]
}
