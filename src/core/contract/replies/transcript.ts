import { z } from 'zod'
import { STREAMS } from '../../log.ts'
import { DECIDERS, type Decision } from '../../policy/request.ts'
import type { Item, ItemPatch, MessageItem, NoticeItem, OutputItem, StepItem, TurnItem } from '../../transcript/item.ts'
import { type Action, action, type Observation, observation } from '../../transcript/tools.ts'
import type { RawLine } from '../contract.ts'
import { itemId } from '../operation.ts'
import { every, fields, flag, lineCounts, list, maybe, name, number, text, texts, time } from './parts.ts'
import { refusal } from './rules.ts'

/** A step that does not fit its kind is shown as data. One that fits keeps its own fields, for an addon's card. */
export const anyAction = z
  .custom<Action>((sent) => action.safeParse(sent).success)
  .catch(({ value }) => ({
    kind: 'OtherAction',
    data: value,
  }))
export const anyObservation = z
  .custom<Observation>((sent) => observation.safeParse(sent).success)
  .catch(({ value }) => ({
    kind: 'OtherObservation',
    is_error: false,
    content: [],
    data: value,
  }))

/** An agent's figure that was no number arrives as `null`. */
const figure = number.catch(0)
export const usage = { inputTokens: figure, outputTokens: figure, cachedTokens: figure, costUsd: figure }

export const decision = {
  tool: text,
  toolCallId: maybe.text,
  summary: text,
  verdict: z.enum(['allow', 'deny', 'expired']),
  by: z.enum(DECIDERS).optional(),
  reason: maybe.text,
}

export const stage = z.enum(['streaming', 'waiting', 'started', 'ended', 'serving', 'stopped', 'skipped'])

const common = { id: itemId, parent: itemId.optional(), ts: time, fullSize: maybe.number, checkpoint: maybe.name }
const artifacts = list(z.object({ key: text, title: text })).optional()

export const item = every<Item>()(
  z.union([
    fields<StepItem>({
      ...common,
      kind: z.literal('step'),
      state: z.enum(['running', 'done', 'failed', 'denied', 'interrupted']),
      toolCallId: text,
      toolName: text,
      action: z.undefined().or(anyAction).optional(),
      observation: z.undefined().or(anyObservation).optional(),
      progress: maybe.text,
      decision: fields<Decision>(decision).optional(),
      refusals: list(refusal).optional(),
      lines: lineCounts.optional(),
      background: maybe.flag,
      artifact: z
        .object({
          key: text,
          stage,
        })
        .optional(),
      children: maybe.number,
      durationMs: figure.optional(),
    }),
    fields<MessageItem>({
      ...common,
      kind: z.enum(['user', 'assistant', 'thinking']),
      text,
      attachments: list(z.object({ kind: z.literal('image'), url: text })).optional(),
      skills: list(z.object({ name: text, content: text })).optional(),
      artifacts,
    }),
    fields<OutputItem>({ ...common, kind: z.enum(['stdout', 'stderr', 'diff']), text, artifacts }),
    fields<NoticeItem>({
      ...common,
      kind: z.literal('notice'),
      level: z.enum(['info', 'warning', 'error']),
      text,
      refusal: refusal.optional(),
      nextAgent: maybe.name,
    }),
    fields<TurnItem>({
      ...common,
      kind: z.literal('turn'),
      outcome: z.enum(['completed', 'interrupted', 'failed']),
      text: maybe.text,
      durationMs: figure.optional(),
      usage: z.object(usage).optional(),
      files: texts,
    }),
  ]),
)

export const itemPatch = every<ItemPatch>()(
  z.discriminatedUnion('op', [
    z.object({ op: z.literal('put'), item }),
    z.object({ op: z.literal('append'), id: itemId, at: number, text }),
  ]),
)

export const rawLine = fields<RawLine>({
  position: number,
  stream: z.enum(STREAMS),
  ts: time,
  text,
  replayed: maybe.flag,
  fullSize: maybe.number,
})

export const pageOf = <Row>(row: z.ZodType<Row>) => z.object({ rows: list(row), hasOlder: flag, hasNewer: flag })

export const prompt = { id: name, text, images: maybe.texts, held: maybe.flag }
