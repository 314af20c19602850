import type { LineCounts } from '../transcript/item.ts'
import type { Jump } from './forgotten.ts'

export const SCOPES = ['turn', 'session', 'uncommitted', 'branch'] as const
/** Since the last prompt, since the first, since the last commit, or since the branch left its base. */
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

/** The contents that a change is between. A change whose ids are the same is the same change. */
export type Sides = Pick<ChangedFile, 'before' | 'after'>

/** The two sides of a changed file, as text. */
export interface FileTexts extends Sides {
  oldText: string
  newText: string
}

/** One change that the user has looked at. It no longer applies once the file has other contents. */
export type ViewedMark = Pick<ChangedFile, 'path' | 'before' | 'after'>

export const markOf = ({ path, before, after }: ViewedMark): string => `${before}..${after} ${path.toWellFormed()}`

export interface ListedFile extends ChangedFile {
  uncommitted: boolean
}

/** What git finds in one scope. */
export interface ChangeList {
  /** The first of them, if there are very many. */
  files: ListedFile[]
  total: number
  /** Why the list is empty or not whole. */
  remark?: string
  /** Git could not say what has changed. */
  hasFailed?: true
  /** The prompts that the files or the conversation can be rewound to. */
  checkpoints: string[]
  /** The branch that the `branch` scope compares with, if there is one. */
  base?: string
  /** The folder's uncommitted files that are not in this scope. */
  otherUncommitted?: string[]
  /**
   * Set when the files are not those of the session's folder as it is now, and so cannot be reverted or committed
   * here: the work is merged, say. Their paths are from this folder.
   */
  readOnlyIn?: string
}

export interface Changes extends ChangeList {
  scope: Scope
  /** The `markOf` each file that is marked as viewed. */
  viewed: string[]
  /** The rewinds of the conversation, and their undos. */
  jumps?: Jump[]
  /** The files of the session's folder that the user has left out of a commit in its worktree. */
  unticked?: string[]
}
