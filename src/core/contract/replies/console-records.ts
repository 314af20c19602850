import { z } from 'zod'
import type { ConsoleRecord } from '../../log.ts'
import { flag, list, maybe, name, text } from './parts.ts'
import { anyAction, anyObservation, decision, stage } from './transcript.ts'

const { tool, toolCallId, summary } = decision
const artifact = text

export const exitRecord = z.object({
  type: z.literal('exit'),
  reason: z.enum(['exited', 'idle', 'stopped', 'quit', 'crash']),
  code: z.number().optional().catch(undefined),
  failure: maybe.text,
})

const record = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('prompt'),
    text,
    attachments: list(z.object({ kind: z.literal('image'), url: text.startsWith('data:') })).optional(),
  }),
  z.object({ type: z.literal('withdrawn') }),
  z.object({ type: z.literal('asked'), tool, toolCallId, summary }),
  z.object({ type: z.literal('decision'), decision: z.object(decision) }),
  z.object({
    type: z.literal('refused'),
    refusal: z.object({ kind: z.enum(['read', 'write', 'connect']), target: name }),
  }),
  z.object({ type: z.literal('artifact-opened'), artifact, title: text }),
  z.object({ type: z.literal('artifact-closed'), artifact }),
  z.object({ type: z.literal('artifact-settled'), artifact, stopped: flag }),
  z.object({
    type: z.literal('action'),
    artifact,
    id: text,
    stage,
    action: z.undefined().or(anyAction).optional(),
    observation: z.undefined().or(anyObservation).optional(),
  }),
  z.object({ type: z.literal('notice'), level: z.enum(['info', 'warning', 'error']), text, nextAgent: maybe.name }),
  exitRecord,
])

/** The compiler refuses a schema that lacks a type of record. */
type Complete = ConsoleRecord['type'] extends z.output<typeof record>['type'] ? z.ZodType<ConsoleRecord> : never

/** A record of another host's log. It loses what holds only there: its checkpoint, and the rule that it offers. */
export const foreignRecord: Complete = record
