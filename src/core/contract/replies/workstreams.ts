import { z } from 'zod'
import { CAPABILITIES } from '../../capabilities.ts'
import type { PlanView } from '../../workstreams/plan.ts'
import type { Spec } from '../../workstreams/spec.ts'
import type {
  BatchView,
  CleanupReport,
  Inspection,
  RunOptions,
  Standing,
  WorkstreamAction,
  WorkstreamState,
  WorkstreamView,
} from '../../workstreams/view.ts'
import type { Overlap } from '../../worktrees/overlap.ts'
import { id } from '../operation.ts'
import { diffSize, every, fields, flag, list, maybe, name, number, type Qualify, text, texts, time } from './parts.ts'
import { mode, pullRequest } from './sessions.ts'

const runOptions = fields<RunOptions>({ agent: name, mode, atOnce: number, review: flag, pullRequests: maybe.flag })

const state = every<WorkstreamState>()(
  z.enum([
    'queued',
    'held',
    'preparing',
    'working',
    'open',
    'updating',
    'review',
    'merging',
    'waiting',
    'published',
    'merged',
    'failed',
    'stopped',
    'interrupted',
  ]),
)
const act = every<WorkstreamAction>()(z.enum(['stop', 'retry', 'approve', 'reject', 'merge', 'update', 'discard']))

const standing = fields<Standing>({
  ahead: number,
  behind: number,
  uncommitted: number,
  hasRemote: flag,
  isUnpushed: flag,
})

const spec = fields<Spec>({
  id: name,
  file: name,
  title: text,
  body: text,
  requiredCapabilities: list(z.enum(CAPABILITIES)),
  adapter: maybe.text,
  dependsOn: texts,
  verify: maybe.text,
})
const problems = list(z.object({ file: text, message: text }))

const proposal = z.object({
  workstreams: list(z.object({ id: text, dependsOn: texts, reason: text })),
  advice: list(z.object({ kind: z.enum(['overlap', 'split', 'join']), specs: texts, reason: text })),
})
const review = z.object({ ready: flag, summary: text, openQuestions: texts })

export const cleanupReport = fields<CleanupReport>({
  removed: list(z.object({ id: name, worktree: name, ignoredFiles: maybe.name })),
  kept: list(z.object({ id: name, worktree: name, reason: text })),
})

export function workstreamSchemas(qualify: Qualify) {
  const reference = id.transform(qualify)
  const session = reference.optional()
  const place = name.transform(qualify)

  function callOf<Answer, More extends z.ZodRawShape>(answer: z.ZodType<Answer>, more: More) {
    return z.union([
      z.object({ ...more, session, state: z.enum(['queued', 'working']) }),
      z.object({ ...more, session, state: z.literal('failed'), error: text }),
      z.object({ ...more, session, state: z.literal('answered'), answer, digest: name, outdated: maybe.flag }),
    ])
  }

  const workstream = fields<WorkstreamView>({
    id: name,
    title: text,
    file: maybe.name,
    agent: name,
    dependsOn: texts,
    verify: maybe.text,
    state,
    step: text,
    problem: maybe.text,
    can: list(act),
    session,
    sideSession: session,
    asking: session,
    branch: maybe.name,
    worktree: place.optional(),
    diff: diffSize.optional(),
    standing: standing.optional(),
    pullRequest: pullRequest.optional(),
    unticked: maybe.texts,
    costUsd: number.catch(0),
    startedAt: maybe.time,
    endedAt: maybe.time,
    restedMs: maybe.number,
  })

  return {
    batch: fields<BatchView>({
      id: reference,
      repository: place,
      specsFolder: place.optional(),
      base: name,
      options: runOptions,
      state: z.enum(['running', 'unfinished', 'published', 'merged']),
      createdAt: time,
      workstreams: list(workstream),
    }),
    inspection: fields<Inspection>({
      specs: list(spec),
      problems,
      warnings: problems,
      repository: place,
      specsFolder: place,
      base: name,
      preparation: z.object({ setup: text, copy: texts }),
      copiedPatterns: texts,
      batch: reference.optional(),
      unfinished: runOptions.optional(),
    }),
    plan: fields<PlanView>({
      specsFolder: place,
      running: flag,
      proposal: callOf(proposal, {}).optional(),
      reviews: list(callOf(review, { id: name })),
    }),
    overlaps: list(
      fields<Overlap>({
        sessions: z.tuple([reference, reference]),
        files: texts,
        total: number,
        verdict: z.enum(['conflict', 'clean', 'shared', 'unknown']),
      }),
    ),
  }
}
