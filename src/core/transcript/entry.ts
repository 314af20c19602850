import type { Action, Observation } from './tools.ts'

export interface Attachment {
  kind: 'image'
  /** A `data:` URL. */
  url: string
}

export interface Skill {
  name: string
  content: string
}

interface Common {
  /** ISO 8601. */
  ts: string
  /** A later entry with the same key replaces this one in its place or, if it is a delta, continues it. */
  key?: string
  /** The `toolUseId` of the step that this happened inside, such as a subagent. */
  parentKey?: string
}

type Body =
  | { kind: 'assistant' | 'thinking'; text: string; delta?: boolean }
  /** Only from history formats: in a live run, prompts come from the console's own records. */
  | { kind: 'user'; text: string; attachments?: Attachment[]; skills?: Skill[] }
  | { kind: 'system'; text: string; level?: 'info' | 'warning' | 'error' }
  | { kind: 'stdout' | 'stderr'; text: string }
  /** Sent again with the same `toolUseId`, it updates the step. A `background` step may outlive its turn. */
  | { kind: 'tool_call'; name: string; input: unknown; toolUseId?: string; action?: Action; background?: boolean }
  /** Output of a step that is still running: all of it so far, or with `delta` only what is new. */
  | { kind: 'tool_progress'; toolUseId: string; text: string; delta?: boolean }
  /** `content` is used only without an `observation`. `interrupted`: stopped by the user, which is no failure. */
  | {
      kind: 'tool_result'
      toolUseId: string
      toolName?: string
      content: string
      isError: boolean
      observation?: Observation
      interrupted?: boolean
    }
  | { kind: 'init'; model: string; sessionId: string }
  /** Ends a turn; the figures are that turn's alone. `errors` are shown to the user, `text` is not. */
  | {
      kind: 'result'
      text: string
      /** Input that was not read from the cache. */
      inputTokens: number
      outputTokens: number
      cachedTokens: number
      costUsd: number
      subtype: string
      isError: boolean
      errors: string[]
      interrupted?: boolean
      durationMs?: number
    }
  | { kind: 'diff'; text: string; changeType: 'add' | 'remove' | 'context' | 'hunk' | 'file_header' | 'truncation' }

/** What a parser makes of a line: a superset of the `TranscriptEntry` of Paperclip's adapter contract. */
export type Entry = Common & Body
export type EntryOf<Kind extends Entry['kind']> = Entry & { kind: Kind }

/** Reads one run. It never sees blank or replayed lines, and a trailing carriage return is already removed. */
export interface Parser {
  parse(line: string, stream: 'stdout' | 'stderr' | 'stdin', ts: string): Entry[]
  /** Releases anything held back, when the run ends. */
  flush?(ts: string): Entry[]
}

/** A way to read runs. Its `id` is stored with each run, so it never changes. */
export interface Format {
  id: string
  /** Raise it when the parser's output changes: stored items are then rebuilt from the log. */
  version: number
  /** A program's output rather than a protocol: blank lines count, there are no turns, and its end is reported. */
  plain?: boolean
  /** Its parser is given blank lines too, as that of a `plain` one is. */
  readsBlankLines?: boolean
  /** A history file rather than a live protocol. An addon's parser never sees it. */
  imported?: boolean
  /** The line tells of the user's account or configuration, and of no conversation. It never goes to another host. */
  isPrivate?(line: string): boolean
  createParser(): Parser
}
