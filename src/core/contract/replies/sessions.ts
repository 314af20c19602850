import { z } from 'zod'
import { OPINION_STATES, type Opinion } from '../../changes/opinion.ts'
import { MERGE_METHODS, type PullRequest } from '../../forge/pull-request.ts'
import type { FormField } from '../../form.ts'
import { MODES, type Subject } from '../../policy/request.ts'
import { type Attempt, CHECK_STATES, type Check } from '../../session/attempt.ts'
import type { Failure, FailureKind } from '../../session/failure.ts'
import { type HandedView, type Handoff, PURPOSES } from '../../session/handoff.ts'
import type { LiveFacts } from '../../session/live.ts'
import type { Approval } from '../../session/session.ts'
import { fileChange, question } from '../../transcript/tools.ts'
import { id } from '../operation.ts'
import { diffSize, every, fields, flag, list, maybe, name, number, type Qualify, text, texts, time } from './parts.ts'
import { grant } from './rules.ts'
import { prompt, usage } from './transcript.ts'

export const mode = z.enum(MODES)

const field = { name: text, label: text, description: maybe.text, required: flag, initial: text }
const range = { min: maybe.number, max: maybe.number }
const choices = list(z.object({ value: text, label: text }))

const formField = every<FormField>()(
  z.discriminatedUnion('type', [
    z.object({ ...field, ...range, type: z.literal('text'), format: maybe.text }),
    z.object({ ...field, ...range, type: z.enum(['number', 'integer']) }),
    z.object({ ...field, type: z.literal('flag') }),
    z.object({ ...field, type: z.literal('choice'), choices }),
    z.object({ ...field, ...range, type: z.literal('choices'), choices }),
  ]),
)

export const subject = every<Subject>()(
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('command'), command: text, cwd: maybe.text, isTyped: maybe.flag }),
    z.object({ kind: z.literal('edit'), changes: list(fileChange) }),
    z.object({ kind: z.literal('read'), paths: texts }),
    z.object({ kind: z.literal('web'), target: text, connection: maybe.flag }),
    z.object({ kind: z.literal('tool'), input: z.unknown().default(null) }),
    z.object({ kind: z.literal('bookkeeping') }),
    z.object({ kind: z.literal('question'), questions: list(question) }),
    z.object({ kind: z.literal('form'), server: maybe.text, message: text, fields: list(formField), url: maybe.text }),
    z.object({ kind: z.literal('plan'), plan: text }),
  ]),
)

const approval = fields<Approval>({
  id,
  tool: text,
  toolCallId: maybe.text,
  subject,
  description: maybe.text,
  insisted: maybe.flag,
  concern: maybe.text,
  forbidden: maybe.text,
  movesSession: maybe.flag,
  warning: maybe.text,
  offer: list(list(grant)).optional(),
})

export const pullRequest = fields<PullRequest>({
  number,
  url: name,
  title: name,
  state: z.enum(['open', 'merged', 'closed']),
  isDraft: flag,
  head: name,
  base: name,
  checks: list(z.object({ name, state: z.enum(['pending', 'passed', 'failed']) })),
  verdict: z.enum(['approved', 'changes-requested']).optional(),
  lastReview: z.object({ id: name, author: name }).optional(),
  unresolved: number,
  hasConflicts: flag,
  methods: list(z.enum(MERGE_METHODS)),
  repository: name,
  branch: name,
  remote: name,
  isStranger: flag,
  trustedHead: maybe.name,
  seen: texts,
  trouble: maybe.text,
})

const failureKind = every<FailureKind>()(
  z.enum([
    'signed-out',
    'rate-limit',
    'overloaded',
    'context-lost',
    'not-found',
    'no-folder',
    'untrusted',
    'no-sandbox',
    'no-start',
    'interrupted',
    'other',
  ]),
)

const failure = fields<Failure>({
  kind: failureKind,
  message: text,
  unanswered: maybe.flag,
  resetsAt: maybe.time,
  resumesAt: maybe.time,
  heldBack: maybe.texts,
})

const live = fields<LiveFacts>({
  confined: maybe.flag,
  steerable: maybe.flag,
  defaultModel: maybe.text,
  tasks: list(z.object({ id: text, kind: z.enum(['command', 'subagent']), title: text })).optional(),
  failedServers: maybe.texts,
  limitResetsAt: maybe.time,
})

export function sessionSchema(qualify: Qualify): z.ZodType<HandedView> {
  const place = name.transform(qualify)
  // Only the client can know that a host is unreachable.
  return fields<Omit<HandedView, 'unreachable'>>({
    id: id.transform(qualify),
    agent: name,
    account: maybe.name,
    takeover: z.object({ firstAgent: name, earlierUsd: number }).optional(),
    folder: name,
    workspace: place,
    project: z.object({ folder: place, name }),
    branch: name.nullable(),
    title: name,
    nativeId: name.nullable(),
    mode,
    model: name.nullable(),
    effort: maybe.name,
    createdAt: time,
    updatedAt: time,
    archived: flag,
    pinned: maybe.flag,
    unread: maybe.flag,
    change: diffSize.extend({ digest: name }).optional(),
    reviewed: maybe.name,
    attempt: fields<Attempt>({
      group: id.transform(qualify),
      position: number,
      workedMs: number,
      workingSince: maybe.time,
      wasStopped: maybe.flag,
      check: fields<Check>({ state: z.enum(CHECK_STATES), command: maybe.text, output: maybe.text }).optional(),
      verdict: z.enum(['kept', 'discarded']).optional(),
    }).optional(),
    opinion: fields<Opinion>({
      agent: name,
      state: z.enum(OPINION_STATES),
      reviewer: id.transform(qualify).optional(),
      message: maybe.text,
      found: maybe.number,
    }).optional(),
    findingsChangedAt: maybe.time,
    usage: z.object({ ...usage, context: z.object({ used: number, size: number }).optional().catch(undefined) }),
    failure: failure.nullable(),
    queue: list(z.object({ ...prompt, imageCount: maybe.number })),
    live: live.optional(),
    pullRequest: pullRequest.optional(),
    status: z.enum(['idle', 'working', 'background', 'waiting', 'stopping', 'paused', 'failed']),
    approvals: list(approval),
    activity: maybe.text,
    handoff: fields<Handoff>({ id, purpose: z.enum(PURPOSES), problem: maybe.text }).optional(),
  })
}
