import { z } from 'zod'
import { id, path, takes } from './operation.ts'

/** With no `files` yet, it is still looking for them. */
export interface ImportProgress {
  files: number
  filesDone: number
  bytes: number
  bytesDone: number
}

export interface ImportOutcome {
  /** How many sessions were made, grew, or had all of it already. */
  created: number
  updated: number
  unchanged: number
  findings: { path: string; line?: number; message: string }[]
  moreFindings: number
  interrupted: boolean
}

/** The import that is under way, or else the last one. The command line's count too. */
export type ImportStatus =
  { state: 'none' } | ({ state: 'running' } & ImportProgress) | ({ state: 'ended' } & ImportOutcome)

/** What an agent has in its own folder. */
export interface AgentHistory {
  agent: string
  home: string
  files: number
  bytes: number
}

const documentFormat = z.enum(['md', 'json'])
export type DocumentFormat = z.infer<typeof documentFormat>

export const historyOperations = {
  findHistory: takes({}).gives<AgentHistory[]>(),
  importStatus: takes({}).gives<ImportStatus>(),
  /** Imports one agent's history, or a folder's, or with neither every agent's. Answers when it has ended. */
  importHistory: takes({ agent: id.optional(), folder: path.optional() }).gives(),
  cancelImport: takes({}).gives(),
  /** Asks the user where to save it. Gives the file, once it is written. */
  exportSession: takes({ session: id, format: documentFormat }).gives<string | null>(),
}

export interface HistoryEvents {
  importStatus: ImportStatus
}
