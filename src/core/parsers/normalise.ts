import { z } from 'zod'
import { BoundedMap } from '../bounded-map.ts'
import { oneLine } from '../text.ts'
import type { Entry } from '../transcript/entry.ts'
import { type Action, action, observation } from '../transcript/tools.ts'
import { classifyCall, classifyResult } from './classify.ts'

/** A line that holds a whole diff may give an entry for each of its lines. More than this is a runaway. */
const ENTRIES_A_LINE = 20_000
/** More calls than this without a result will never get one. */
const OPEN_CALLS = 1000
const KIND_CHARS = 80

const text = z.string()
/** An optional field that is invalid is dropped, and the line is kept. */
const maybe = <T>(shape: z.ZodType<T>) => shape.optional().catch(undefined)
const name = maybe(z.union([text.max(1000), z.number().transform(String)]))
const flag = z.boolean().catch(false)
const amount = z.number().nonnegative().catch(0)
const common = z.object({ ts: text.catch(''), key: name, parentKey: name })

const entry = z.discriminatedUnion('kind', [
  common.extend({ kind: z.literal(['assistant', 'thinking']), text, delta: flag }),
  common.extend({ kind: z.literal('user'), text }),
  common.extend({ kind: z.literal(['stdout', 'stderr']), text }),
  common.extend({ kind: z.literal('system'), text, level: maybe(z.enum(['info', 'warning', 'error'])) }),
  common.extend({
    kind: z.literal('tool_call'),
    name: text.max(1000),
    input: z.unknown().default({}),
    toolUseId: name,
    action: maybe(action),
  }),
  common.extend({ kind: z.literal('tool_progress'), toolUseId: text, text, delta: flag }),
  common.extend({
    kind: z.literal('tool_result'),
    toolUseId: name.transform((id) => id ?? ''),
    toolName: name,
    content: z
      .unknown()
      .optional()
      .transform((value) => (typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? ''))),
    isError: flag,
    observation: maybe(observation),
  }),
  common.extend({ kind: z.literal('init'), model: text.catch(''), sessionId: text.catch('') }),
  common.extend({
    kind: z.literal('result'),
    text: text.catch(''),
    inputTokens: amount,
    outputTokens: amount,
    cachedTokens: amount,
    costUsd: amount,
    subtype: text.catch(''),
    isError: flag,
    errors: z.array(text).catch([]),
    interrupted: maybe(z.boolean()),
  }),
  common.extend({
    kind: z.literal('diff'),
    text,
    changeType: z.enum(['add', 'remove', 'context', 'hunk', 'file_header', 'truncation']).catch('context'),
  }),
])

/** The other dialect says `type` for `kind` and `content` for `text`, and calls the agent's own words "text". */
function inOurDialect(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || 'kind' in value || !('type' in value)) return value
  return {
    text: 'content' in value ? value.content : undefined,
    ...value,
    kind: value.type === 'text' ? 'assistant' : value.type,
  }
}

const entries = z.array(z.preprocess(inOurDialect, entry))

/** Why a parser's output for one line was refused, as the end of a sentence about that parser. */
export function faultIn(output: unknown): string {
  if (!Array.isArray(output)) return 'gave something that is no list of entries'
  if (output.length > ENTRIES_A_LINE) return `gave more than ${ENTRIES_A_LINE} entries`
  const issue = entries.safeParse(output).error?.issues[0]
  const [index, field = 'kind'] = issue?.path ?? []
  const { kind } = Object(inOurDialect(output[Number(index)]))
  if (typeof kind !== 'string') return 'gave an entry with no kind'
  if (field === 'kind') return `gave the unknown kind “${oneLine(kind, KIND_CHARS)}”`
  return `gave an entry of the kind “${kind}” whose ${String(field)} is ${issue?.code === 'too_big' ? 'too long' : 'not a string'}`
}

/** Validates what a sandboxed parser returns during one run. It returns `undefined` for invalid output. */
export function createNormaliser(): (output: unknown) => Entry[] | undefined {
  const calls = new BoundedMap<string | symbol, Action | undefined>(OPEN_CALLS)

  function typed(found: Entry): Entry {
    if (found.kind === 'tool_call') {
      const call = found.action ?? classifyCall(found.name, found.input)
      calls.set(found.toolUseId || Symbol('unnamed'), call)
      return { ...found, action: call }
    }
    if (found.kind !== 'tool_result') return found
    // As among the steps, a result that names no call belongs to the newest open one.
    const id = found.toolUseId || ([...calls.keys()].at(-1) ?? '')
    const call = calls.get(id)
    calls.delete(id)
    return { ...found, observation: found.observation ?? classifyResult(call, found.content, found.isError) }
  }

  return (output) =>
    Array.isArray(output) && output.length <= ENTRIES_A_LINE ? entries.safeParse(output).data?.map(typed) : undefined
}
