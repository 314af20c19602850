import { z } from 'zod'
import type { Usage } from '#core/transcript/item.ts'
import type { ToolUpdate } from '../acp/messages.ts'
import { amount, anything, listOf, maybe, maybeFlag, maybeNumber, maybeText } from '../lenient.ts'
import { type Happening, type Told, toldFormat } from '../told-history.ts'

const COMPACTED = 'The conversation was compacted: opencode goes on from a summary of it.'
/** What a session is called until a model has named it. */
const UNNAMED = /^(?:New|Child) session - \d{4}-/
/** Kinds of part that are opencode's own bookkeeping. */
const UNSHOWN = new Set(['step-start', 'step-finish', 'snapshot', 'patch', 'agent', 'retry', 'file', 'subtask'])

/** What ACP would call each of its tools. */
const KINDS = new Map(
  Object.entries({
    execute: ['bash'],
    read: ['read'],
    edit: ['edit', 'write', 'multiedit', 'patch', 'apply_patch'],
    search: ['grep', 'glob', 'list'],
    fetch: ['webfetch'],
  }).flatMap(([kind, names]) => names.map((name) => [name, kind])),
)

export const opencodeSession = z.object({
  id: z.string(),
  parentID: maybeText,
  directory: maybeText,
  title: maybeText,
  time: z.object({ created: z.number(), archived: maybeNumber }),
})
export type OpencodeSession = z.infer<typeof opencodeSession>

/** Nothing else of a message is kept: its error may hold the headers of a request, and its summary whole files. */
export const opencodeMessage = z.object({
  id: z.string(),
  role: z.enum(['user', 'assistant']),
  time: z.object({ created: z.number() }),
  modelID: maybeText,
  /** It is the summary of a compaction. */
  summary: maybeFlag,
  error: maybe(z.object({ name: z.string(), data: maybe(z.object({ message: maybeText })) })),
})
export type OpencodeMessage = z.infer<typeof opencodeMessage>

const toolState = z.object({
  status: z.string(),
  input: anything,
  title: maybeText,
  output: maybeText,
  error: maybeText,
  metadata: anything,
})

const cache = z.object({ read: amount, write: amount }).catch({ read: 0, write: 0 })

const part = z.object({
  id: z.string(),
  type: z.string(),
  text: maybeText,
  /** opencode added it to what the user wrote. */
  synthetic: maybeFlag,
  url: maybeText,
  tool: maybeText,
  state: maybe(toolState),
  tokens: maybe(z.object({ input: amount, output: amount, reasoning: amount, cache })),
  cost: amount,
})
type Part = z.infer<typeof part>

const patchedFiles = z.object({
  files: listOf(z.object({ filePath: z.string(), movePath: maybeText, before: maybeText, after: maybeText })),
})

const record = z.union([
  z.object({ session: opencodeSession }),
  z.object({ message: opencodeMessage, parts: listOf(part) }),
])

function updateOf({ id, tool: name = 'tool' }: Part, state: z.infer<typeof toolState>): ToolUpdate {
  const { status, input, title, output, error, metadata } = state
  const files = patchedFiles.safeParse(metadata).data?.files ?? []
  const unlessFailed = status === 'completed' ? 'completed' : 'pending'
  return {
    // Some providers give every first call the same id.
    toolCallId: id,
    name,
    kind: KINDS.get(name),
    title: title ?? name,
    status: status === 'error' ? 'failed' : unlessFailed,
    content: files.map(({ filePath, movePath = filePath, before, after = '' }) => ({
      type: 'diff',
      path: movePath,
      oldText: before,
      newText: after,
    })),
    locations: [],
    rawInput: files.length > 0 ? metadata : input,
    rawOutput: { output, error, metadata },
  }
}

function prompted(parts: Part[]): Happening[] {
  if (parts.some(({ type }) => type === 'compaction')) return [{ kind: 'notice', text: COMPACTED }]
  const text = parts.flatMap((each) => (each.type === 'text' && !each.synthetic ? (each.text ?? []) : [])).join('\n')
  const images = parts.flatMap(({ url }) => (url?.startsWith('data:image/') ? url : []))
  return text || images.length > 0 ? [{ kind: 'prompt', text, images }] : []
}

function answered(each: Part, { summary }: OpencodeMessage): Happening[] {
  const { id: key, type, text = '', state } = each
  if (state) return [{ kind: 'tool', call: updateOf(each, state), wasStopped: /aborted/i.test(state.error ?? '') }]
  if (summary || !text.trim()) return []
  return [{ kind: type === 'reasoning' ? 'thinking' : 'assistant', text, key }]
}

function ended({ name, data }: NonNullable<OpencodeMessage['error']>): Happening {
  if (name === 'MessageAbortedError') return { kind: 'ending', ending: { outcome: 'interrupted' } }
  return { kind: 'ending', ending: { outcome: 'failed', failure: { message: data?.message ?? name } } }
}

function usageOf({ tokens, cost }: Part): Usage | undefined {
  if (!tokens) return undefined
  const { input, output, reasoning, cache } = tokens
  return { inputTokens: input + cache.write, outputTokens: output + reasoning, cachedTokens: cache.read, costUsd: cost }
}

/**
 * Reads `{ session }` and `{ message, parts }`. The user's message comes with all its parts. An answer comes once
 * with each part, and at last with none if it failed.
 */
export function tellOpencode(value: unknown): Told | undefined {
  const read = record.safeParse(value).data
  if (!read) return undefined
  if ('session' in read) {
    const { id, directory, title = '', time } = read.session
    const name = title && !UNNAMED.test(title) ? title : undefined
    return { key: id, ts: time.created, nativeId: id, folder: directory, name, happenings: [] }
  }
  const { message, parts } = read
  const about = { key: message.id, ts: message.time.created, model: message.modelID }
  if (message.role === 'user') return { ...about, happenings: prompted(parts) }
  const [only] = parts
  if (!only) return { ...about, happenings: message.error ? [ended(message.error)] : [] }
  const isShown = ['text', 'reasoning', 'tool'].includes(only.type)
  return {
    ...about,
    // A part changes while opencode works on it, and a later import then brings it up to date.
    key: `${only.id} ${only.state?.status ?? only.text?.length ?? ''}`,
    happenings: isShown ? answered(only, message) : [],
    spent: usageOf(only),
    unknown: isShown || UNSHOWN.has(only.type) ? undefined : only.type,
  }
}

export const opencodeHistoryFormat = toldFormat('opencode-history', 1, tellOpencode)
