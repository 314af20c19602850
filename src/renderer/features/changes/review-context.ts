import { createContext, use } from 'react'
import type { Scope } from '#core/changes/changes.ts'
import type { Finding } from '#core/changes/opinion.ts'
import type { Thread } from '#core/forge/pull-request.ts'
import type { Unfolded } from '../../visualizers/primitives/diff/layout.ts'
import type { DiffLoader } from './diff-loader.ts'

/** What is kept of a file while it is scrolled away, so that it comes back as it was. */
export interface FileMemory {
  /** The `markOf` the change that this is about. */
  mark: string
  unfolded: Unfolded
  heightPx?: number
}

/** What the files of one review share. */
export interface Review {
  session: string
  scope: Scope
  /** Set when the files cannot be reverted. Their paths are from this folder. */
  readOnlyIn: string | undefined
  split: boolean
  loader: DiffLoader
  /** Those of its pull request that are unresolved, by path. */
  threads: ReadonlyMap<string, Thread[]>
  /** What other agents have found, by path. */
  findings: ReadonlyMap<string, Finding[]>
  /** By path. */
  memories: Map<string, FileMemory>
}

export const ReviewContext = createContext<Review | undefined>(undefined)

export function useReview(): Review {
  const review = use(ReviewContext)
  if (!review) throw new Error('This part belongs inside a review.')
  return review
}
