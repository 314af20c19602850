import { z } from 'zod'
import { type DecisionPage, MAX_QUERY_CHARS } from '../inbox/history.ts'
import type { Dismissed } from '../inbox/items.ts'
import { DECIDERS } from '../policy/request.ts'
import { id, takes } from './operation.ts'

export const inboxOperations = {
  dismissedFailures: takes({}).gives<Dismissed>(),
  /** Takes a failure out of the inbox. `at` is its session's `updatedAt`, so that a later one stays in. */
  dismissFailure: takes({ session: id, at: z.int().nonnegative() }).gives<Dismissed>(),
  decisionPage: takes({
    text: z.string().max(MAX_QUERY_CHARS),
    by: z.enum(DECIDERS).optional(),
    before: z.int().positive().optional(),
  }).gives<DecisionPage>(),
}
