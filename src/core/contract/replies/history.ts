import { z } from 'zod'
import type { PastDecision } from '../../inbox/history.ts'
import { type Hit, KINDS } from '../../search/query.ts'
import type { ImportedSession, ImportReport, ImportStatus } from '../history.ts'
import { id, itemId } from '../operation.ts'
import type { DatabaseUsage } from '../search.ts'
import { every, fields, flag, list, maybe, name, number, type Qualify, text, time } from './parts.ts'
import { decision } from './transcript.ts'

const excerptFields = { kind: z.enum(KINDS), line: number, before: text, match: text, after: text }
export const excerpt = z.object(excerptFields)

const findings = {
  findings: list(z.object({ path: text, line: maybe.number, message: text })),
  moreFindings: number,
  interrupted: flag,
}

export const importStatus = every<ImportStatus>()(
  z.discriminatedUnion('state', [
    z.object({ state: z.literal('none') }),
    z.object({ state: z.literal('running'), files: number, filesDone: number, bytes: number, bytesDone: number }),
    z.object({ state: z.literal('ended'), ...findings, created: number, updated: number, unchanged: number }),
  ]),
)

export function historySchemas(qualify: Qualify) {
  const session = id.transform(qualify)
  const hit = fields<Hit>({
    ...excerptFields,
    session,
    item: itemId,
    parents: list(itemId),
    inside: z.enum(['a subagent', 'an artifact']).optional(),
    ts: time,
    step: maybe.text,
    matches: number,
    nth: number,
  })
  const imported = fields<ImportedSession>({
    id: session,
    title: text,
    agent: name,
    folder: text,
    path: text,
    status: z.enum(['created', 'updated', 'unchanged']),
    added: number,
    known: number,
    note: maybe.text,
  })
  return {
    found: z.object({ hits: list(hit), done: flag }),
    importReport: fields<ImportReport>({ ...findings, sessions: list(imported) }),
    decisionPage: z.object({
      rows: list(fields<PastDecision>({ ...decision, id: number, session, ts: time })),
      older: maybe.number,
    }),
    dismissed: z
      .record(id, number)
      .transform((all) => Object.fromEntries(Object.entries(all).map(([own, at]) => [qualify(own), at]))),
    databaseUsage: fields<DatabaseUsage>({
      total: number,
      logs: number,
      transcripts: number,
      index: number,
      sessions: list(z.object({ id: session, bytes: number })),
    }),
  }
}
