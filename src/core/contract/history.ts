import { z } from 'zod'
import { id, label, path, takes } from './operation.ts'

/** With no `files` yet, it is still looking for them. */
export interface ImportProgress {
  files: number
  filesDone: number
  bytes: number
  bytesDone: number
}

/** Something that was not imported as it stood, and why. */
export interface Finding {
  path: string
  line?: number
  message: string
}

export interface ImportedSession {
  id: string
  title: string
  agent: string
  folder: string
  /** Where it was read from. */
  path: string
  status: 'created' | 'updated' | 'unchanged'
  /** Records that were stored. */
  added: number
  /** Records that the session already had. */
  known: number
  /** A guess that had to be made. It is no failure. */
  note?: string
}

/** What `signalbox import --json` prints. These names are public. */
export interface ImportReport {
  sessions: ImportedSession[]
  findings: Finding[]
  /** How many more findings there were than are listed. */
  moreFindings: number
  /** It was stopped before its end. */
  interrupted: boolean
}

export interface ImportOutcome extends Omit<ImportReport, 'sessions'> {
  /** How many sessions were made, grew, or had all of it already. */
  created: number
  updated: number
  unchanged: number
}

/** The import that is under way, or else the last one. The command line's count too. */
export type ImportStatus =
  { state: 'none' } | ({ state: 'running' } & ImportProgress) | ({ state: 'ended' } & ImportOutcome)

/** What an agent has in its own folder. */
export interface AgentHistory {
  agent: string
  /** Missing for its default account. */
  account?: string
  home: string
  files: number
  bytes: number
}

export const documentFormat = z.enum(['md', 'json', 'recording'])
export type DocumentFormat = z.infer<typeof documentFormat>

export const historyOperations = {
  findHistory: takes({}).gives<AgentHistory[]>(),
  importStatus: takes({}).gives<ImportStatus>(),
  /**
   * Imports one agent's history, a folder as a person typed it, or absolute `paths`. With none of these, it imports
   * every agent's. Answers when it has ended.
   */
  importHistory: takes({
    agent: id.optional(),
    account: label.optional(),
    folder: path.optional(),
    paths: z.array(path).optional(),
    /** Where the client's own environment puts the agents' folders, by variable: `CLAUDE_CONFIG_DIR`, for instance. */
    homes: z.record(id, path).optional(),
  }).gives<ImportReport>(),
  cancelImport: takes({}).gives(),
}

export interface HistoryEvents {
  importStatus: ImportStatus
}
