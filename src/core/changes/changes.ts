import type { LineCounts } from '../transcript/item.ts'
import type { Jump } from './forgotten.ts'

export const SCOPES = ['turn', 'session'] as const
/** Since the last prompt, or since the first. */
export type Scope = (typeof SCOPES)[number]

export type FileMode = 'file' | 'executable' | 'link' | 'submodule'

export interface ChangedFile {
  /** From the session's folder, with forward slashes. */
  path: string
  /** Git's ids of its contents, `null` where the file does not exist. */
  before: string | null
  after: string | null
  /** Missing for a binary file, a file in Git LFS and a submodule. */
  lines?: LineCounts
  renamedFrom?: string
  /** Only where the two differ. */
  modes?: { before: FileMode; after: FileMode }
  /** The size in bytes of each side that is in Git LFS. */
  lfs?: { before?: number; after?: number }
  /** `before` and `after` are commits of the submodule at this path. */
  submodule?: true
}

/** The two sides of a changed file. */
export interface Texts {
  oldText: string
  newText: string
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
