import type { HistoryHome } from '#adapters/definition.ts'
import type { SubagentLink } from '#adapters/history-line.ts'
import type { Format } from '#core/transcript/entry.ts'
import type { Usage } from '#core/transcript/item.ts'
import type { JsonRecord } from './json-file.ts'

/** What is known about a conversation as a whole. */
export interface About {
  nativeId?: string
  folder?: string
  usage?: Usage
  archived?: boolean
}

/** A record's word of a subagent, or of a call that may have started one. */
export type Mention = Partial<SubagentLink>

/** What import needs to know about one record. What it looks like is the business of the format's parser. */
export interface RecordFacts extends About {
  /** The same for the same record in any copy of the history, if records have ids. */
  key?: string
  /** Milliseconds since the epoch; `NaN` if it gives a time that cannot be read. */
  ts?: number
  /** It is part of the conversation, and not the agent's bookkeeping. */
  shown: boolean
  /** Its kind, if that is one which Signalbox cannot read. */
  unknown?: string
  /** It was certainly not written by a process that Signalbox started. */
  foreign?: boolean
  /** The file that starts with it is a subagent's. */
  ofSubagent?: boolean
  /** That file is a conversation of its own, unless the file of this parent is found. */
  standsAloneWithout?: Mention
  /** What it adds to the conversation's usage. */
  spent?: Usage
  /** The model that used that, and the vendor's id of its answer. */
  model?: string
  call?: string
  /** A name that the conversation was given. */
  name?: string
  /** The subagents whose work belongs just before it, and just after. */
  before?: Mention[]
  after?: Mention[]
}

/** Reads one file's records in order, giving `undefined` for what is not one of its records. */
export type RecordReader = (value: unknown) => RecordFacts | undefined

export interface SubagentFile extends SubagentLink {
  file: string
}

/** The files of one conversation's subagents. */
export interface Subagents {
  find(mention: Mention): Promise<SubagentFile | undefined>
  /** Those that belong to it even if no record mentions them. */
  listed: SubagentFile[]
}

/** One agent's history. */
export interface HistorySource {
  agent: string
  /** As in "This is not an OpenHands event". */
  recordName: string
  format: Format
  /** Whether a record can only be this agent's. */
  recognises(value: unknown): boolean
  /** Begins to read a conversation. Gives the function that makes a reader for each of its files. */
  openConversation(): () => RecordReader
  /** What the agent's own naming of a file says. */
  aboutFile?(file: string): About
  findSubagents?(file: string): Promise<Subagents>
  /** Gives a file that it has recognised a `read`, if its lines are not the conversation's records as they stand. */
  takeUp?(candidate: Candidate): Promise<Candidate>
  /** The agent's own folder. */
  home?: HistoryHome
  /** The folders and files, inside that, where it keeps conversations. */
  folders?: string[]
}

export type OwnRecord = JsonRecord & { subagent?: SubagentLink }

export interface OwnReading {
  signal: AbortSignal
  onBytes?(count: number): void
}

/** The files that may hold one conversation, in order, and what the files around them say about it. */
export interface Candidate extends About {
  path: string
  files: string[]
  /** Its records and its subagents', in place of the lines of `files`. */
  read?(reading: OwnReading): AsyncIterable<OwnRecord>
  /** Its size, if that is not the size of `files`. */
  bytes?: number
  /** For one of many in a database: its id there, and a text that differs once any of its rows has changed. */
  rows?: { id: string; stamp(): string }
}
