import type { Entry } from '../transcript/entry.ts'

export interface ParserFile {
  /** Its path in the addon, for an error to name. */
  file: string
  source: string
}

/** The parser that an addon has for one agent type. */
export interface AddonParser extends ParserFile {
  agent: string
  addon: string
  /** A hash of the source. */
  version: string
}

export type ParserInput = [line: string, ts: string]

export interface ParsedBatch {
  /** For each line, and then for the flush: its entries as JSON, or what the parser threw. */
  outputs: (string | { message: string; place: string })[]
  /** Why the parser was ended. The outputs stop short at that line. */
  ended?: string
}

/** One run's instance of a parser, in its sandbox. */
export interface SandboxedParser {
  /** With `isLast`, it is flushed after the lines. */
  parse(lines: ParserInput[], isLast: boolean): ParsedBatch
  close(): void
}

/** What has gone wrong with one version of a parser. It begins with the file. */
export interface ParserMistake {
  version: string
  text: string
}

/** What an addon's parser has made of the lines that were just committed, for the driver of a line agent. */
export interface ParserReport {
  entries: Entry[]
  /** False if the agent has no parser now, or if it was ended. */
  isParsing: boolean
  /** The run has ended, and these entries are those of the flush. */
  isLast?: boolean
}
