import { z } from 'zod'
import { MAX_ATTEMPTS } from '../session/attempt.ts'
import type { SessionView } from '../session/session.ts'
import { branchName, id, newSession, takes } from './operation.ts'

const { folder, mode, prompt, images, ...ofOneAgent } = newSession

/** What an attempt's agent last said, and the step that it is at. */
export interface AttemptProgress {
  answer: string
  doing?: string
}

/** `session` is any attempt of the group, except where an operation is about that one. */
export const attemptOperations = {
  /** Starts all of them, each in a worktree from the same commit, or none. */
  startAttempts: takes({
    folder,
    mode,
    prompt,
    images,
    agents: z.array(z.strictObject(ofOneAgent)).min(2).max(MAX_ATTEMPTS),
    /** The branches are this with `-1`, `-2` and so on. */
    branch: branchName.optional(),
    base: branchName.optional(),
  }).gives<SessionView[]>(),
  attemptProgress: takes({ session: id }).gives<AttemptProgress>(),
  /** Starts `signalbox.verify` on this one again. */
  checkAttempt: takes({ session: id }).gives(),
  /** Discards the others. Gives a sentence for each worktree that had to stay. */
  keepAttempt: takes({ session: id }).gives<string[]>(),
  /** Likewise, and keeps none. */
  discardAttempts: takes({ session: id }).gives<string[]>(),
  /** Undoes either. */
  restoreAttempts: takes({ session: id }).gives(),
}
