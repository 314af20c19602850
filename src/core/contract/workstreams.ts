import { z } from 'zod'
import { MAX_LINE_BYTES } from '../log.ts'
import { MODES } from '../policy/request.ts'
import type { SessionView } from '../session/session.ts'
import { PLAN_STEPS, type PlanView } from '../workstreams/plan.ts'
import {
  type BatchView,
  type CleanupReport,
  type Inspection,
  type Landing,
  type Losses,
  MAX_AT_ONCE,
} from '../workstreams/view.ts'
import { MAX_COMMIT_MESSAGE_CHARS } from './limits.ts'
import { id, label, path, takes } from './operation.ts'

/** A file name, in any script. It only ever selects among the specs that main has read. */
const spec = z.string().min(1).max(1000)
const place = { folder: path, specs: path.optional() }
const work = { batch: id, id: spec }
const some = { batch: id, id: spec.optional() }

export const workstreamOperations = {
  inspectSpecs: takes({ ...place, agent: id.optional() }).gives<Inspection>(),
  /** Gives the folder of a throw-away repository whose specs the demo agent can build. */
  makeDemoRepository: takes({}).gives<string>(),
  /** Starts the demo's tasks in such a repository: the fix, the page and the attempts. Without git, only the first. */
  startDemo: takes({}).gives<SessionView[]>(),

  latestPlan: takes(place).gives<PlanView>(),
  /** Answers when the agents have. Meanwhile `planned` tells how far they are. */
  planSpecs: takes({ ...place, agent: id, steps: z.array(z.enum(PLAN_STEPS)).min(1) }).gives<PlanView>(),
  stopPlanning: takes({ specsFolder: path }).gives(),
  /** Gives the files whose frontmatter changed. */
  acceptPlan: takes({ ...place, plan: z.array(z.strictObject({ id: spec, dependsOn: z.array(spec) })) }).gives<
    string[]
  >(),
  discardPlan: takes({ specsFolder: path }).gives(),

  listBatches: takes({}).gives<BatchView[]>(),
  startBatch: takes({
    ...place,
    agent: id,
    mode: z.enum(MODES),
    atOnce: z.int().min(1).max(MAX_AT_ONCE),
    review: z.boolean(),
    pullRequests: z.boolean().optional(),
  }).gives<BatchView>(),
  stopWork: takes(some).gives(),
  retryWork: takes(some).gives(),
  approveWork: takes(work).gives(),
  rejectWork: takes({ ...work, comment: z.string().max(MAX_LINE_BYTES).optional() }).gives(),
  /** Looks at worktrees again, for what was done outside Signalbox. Without a batch, at all that are at rest. */
  refreshWork: takes({ batch: id.optional() }).gives(),
  /** Merges the base into a single session's branch. Conflicts go to its agent. */
  updateWork: takes(work).gives(),
  previewMerge: takes(work).gives<Landing>(),
  /** With `squash`, the base gets one commit with that message. */
  mergeWork: takes({ ...work, squash: z.string().trim().min(1).max(MAX_COMMIT_MESSAGE_CHARS).optional() }).gives(),
  previewDiscard: takes(work).gives<Losses>(),
  /** Refused unless `digest` is that of a preview which still holds. */
  discardWork: takes({ ...work, digest: label }).gives<CleanupReport>(),
  cleanUpBatch: takes({ batch: id }).gives<CleanupReport>(),
}

export interface WorkstreamEvents {
  batch: BatchView
  batchRemoved: string
  planned: PlanView
}
