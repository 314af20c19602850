import { z } from 'zod'
import {
  type CredentialPrompt,
  type Feedback,
  type Found,
  MERGE_METHODS,
  type Proposal,
  type PullRequest,
  type Push,
} from '../forge/pull-request.ts'
import { MAX_REQUEST_BODY_CHARS, MAX_REQUEST_TITLE_CHARS } from './limits.ts'
import { commit, id, label, path, takes } from './operation.ts'

export const pullRequestOperations = {
  proposePullRequest: takes({ session: id }).gives<Proposal>(),
  /** With the `lease` of a push that was rejected, it replaces just the commits that were listed then. */
  pushBranch: takes({ session: id, lease: commit.optional() }).gives<Push>(),
  /** The branch must have been pushed. If it has an open request already, this gives that. */
  openPullRequest: takes({
    session: id,
    title: z.string().trim().min(1).max(MAX_REQUEST_TITLE_CHARS),
    body: z.string().max(MAX_REQUEST_BODY_CHARS),
    draft: z.boolean(),
    target: label.optional(),
  }).gives<PullRequest>(),
  /** Says that someone is looking, so that requests are followed closely. With `now`, all are asked about at once. */
  refreshPullRequests: takes({ now: z.boolean() }).gives(),
  /** Refused if the request's head is no longer `head`. */
  mergePullRequest: takes({ session: id, method: z.enum(MERGE_METHODS), head: commit }).gives(),
  /** The failing parts of the logs, as a message that the user may send. */
  describeFailedChecks: takes({ session: id }).gives<string>(),
  readFeedback: takes({ session: id }).gives<Feedback>(),
  /** Takes news of the session's request out of the inbox. */
  dismissNews: takes({ session: id, kind: z.enum(['checks', 'review']) }).gives(),
  /** `reference` is an address or a number. A pull request's commits are fetched, and nothing is checked out. */
  findOnForge: takes({ folder: path, reference: label }).gives<Found>(),
  /** Lets the next update bring in a stranger's commits, up to the `head` that `findOnForge` gave. */
  trustPullRequest: takes({ worktree: path, head: commit }).gives(),
  /** `null` declines. */
  answerCredential: takes({ prompt: id, text: z.string().max(10_000).nullable() }).gives(),
}

export interface PullRequestEvents {
  /** All that are open. */
  credentialPrompts: CredentialPrompt[]
}
