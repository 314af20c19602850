import { z } from 'zod'
import { SCOPES } from '../changes/changes.ts'
import type { Finding } from '../changes/opinion.ts'
import { id, label, takes } from './operation.ts'

/** `session` is the one whose changes are reviewed. Its `opinion` says how the review stands. */
export const opinionOperations = {
  /** Answers once the reviewer is under way. */
  askForReview: takes({ session: id, scope: z.enum(SCOPES), agent: id, model: label.optional() }).gives(),
  /** Stops a review that is under way, or else puts away what the last one said. Its findings stay. */
  endReview: takes({ session: id }).gives(),
  listFindings: takes({ session: id }).gives<Finding[]>(),
  dropFinding: takes({ session: id, finding: id }).gives(),
}
