import type { LineCounts } from '../transcript/item.ts'
import type { Jump } from './forgotten.ts'

export const SCOPES = ['turn', 'session'] as const
/** Since the last prompt, or since the first. */
export type Scope = (typeof SCOPES)[number]

export interface ChangedFile {
  /** From the session's folder, with forward slashes. */
  path: string
  /** Git's ids of its contents, `null` where the file does not exist. */
  before: string | null
  after: string | null
  /** Missing for a binary file. */
  lines?: LineCounts
}

export interface Changes {
  /** The first of them, if there are very many. */
  files: (ChangedFile & { uncommitted: boolean })[]
  total: number
  /** Why the list is empty or not whole. */
  remark?: string
  /** The prompts that the files or the conversation can be rewound to. */
  checkpoints: string[]
  /** The rewinds of the conversation, and their undos. */
  jumps?: Jump[]
}
