import { z } from 'zod'
import { type Changes, type ListedFile, SCOPES } from '../../changes/changes.ts'
import type { Feedback, Found, Proposal, Push, Thread } from '../../forge/pull-request.ts'
import { itemId } from '../operation.ts'
import { every, fields, flag, lineCounts, list, maybe, name, number, sample, text, texts } from './parts.ts'
import { pullRequest } from './sessions.ts'

const sides = { before: name.nullable(), after: name.nullable() }
const fileMode = z.enum(['file', 'executable', 'link', 'submodule'])
const yes = z.literal(true).optional()

const listedFile = fields<ListedFile>({
  ...sides,
  path: text,
  lines: lineCounts.optional(),
  renamedFrom: maybe.text,
  modes: z.object({ before: fileMode, after: fileMode }).optional(),
  lfs: z.object({ before: maybe.number, after: maybe.number }).optional(),
  submodule: yes,
  uncommitted: flag,
})

export const changes = fields<Changes>({
  files: list(listedFile),
  total: number,
  remark: maybe.text,
  hasFailed: yes,
  checkpoints: texts,
  base: maybe.name,
  otherUncommitted: maybe.texts,
  readOnlyIn: maybe.name,
  scope: z.enum(SCOPES),
  viewed: texts,
  jumps: list(z.object({ to: itemId, at: itemId })).optional(),
  unticked: maybe.texts,
})

export const changedTexts = list(
  z.discriminatedUnion('ok', [
    z.object({ ok: z.literal(true), value: z.object({ ...sides, oldText: text, newText: text }) }),
    z.object({ ok: z.literal(false), error: text }),
  ]),
)

export const proposal = fields<Proposal>({
  branch: name,
  remote: name,
  remoteBranch: name,
  base: name,
  commits: sample,
  title: text,
  body: text,
  targets: texts,
  trouble: maybe.text,
  existing: pullRequest.optional(),
  ended: pullRequest.optional(),
})

export const push = every<Push>()(
  z.discriminatedUnion('outcome', [
    z.object({ outcome: z.literal('pushed'), page: maybe.name }),
    z.object({ outcome: z.literal('rejected'), why: text, theirs: sample, lease: name }),
  ]),
)

const comments = list(z.object({ author: name, text }))

export const feedback = fields<Feedback>({
  threads: list(
    fields<Thread>({
      id: name,
      path: text,
      line: maybe.number,
      side: z.enum(['old', 'new']),
      code: maybe.text,
      isResolved: flag,
      isOutdated: flag,
      comments,
    }),
  ),
  reviews: comments,
})

export const foundOnForge = every<Found>()(
  z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('issue'), prompt: text }),
    z.object({
      kind: z.literal('pull-request'),
      number,
      title: text,
      author: name,
      head: name,
      untrusted: z.object({ files: texts, setup: text }).optional(),
    }),
  ]),
)
