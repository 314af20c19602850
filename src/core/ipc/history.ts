/** With no `files` yet, it is still looking for them. */
export interface ImportProgress {
  files: number
  filesDone: number
  bytes: number
  bytesDone: number
}

export const historyOperations = {}

export type HistoryEvents = Record<never, never>
