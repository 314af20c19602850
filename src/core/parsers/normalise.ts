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
/** An exit code or a message in its place must not be read as a success. */
const truthy = z.unknown().optional().transform(Boolean)
const amount = z.number().nonnegative().catch(0)
const asText = (value: unknown) => (typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? ''))
/** One message or a list of them, each a string or an error's fields. */
const messages = z
  .unknown()
  .optional()
  .transform((value) =>
    [value]
      .flat()
      .filter(Boolean)
      .map((each) => asText(Object(each).message ?? each)),
  )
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
    content: z.unknown().optional().transform(asText),
    isError: truthy,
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
    isError: truthy,
    errors: messages,
    interrupted: truthy.transform((is) => is || undefined),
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

/** What is left of a parser's output for one line. */
export interface Normalised {
  /** The valid ones. One mistake must not cost the `result` beside it, or the turn would never end. */
  entries: Entry[]
  /** The first mistake, as the end of a sentence about that parser. */
  fault?: string
}

function faultIn(value: unknown, { issues: [issue] }: z.ZodError): string {
  const [field = 'kind'] = issue?.path ?? []
  const { kind } = Object(value)
  if (typeof kind !== 'string') return 'gave an entry with no kind'
  if (field === 'kind') return `gave the unknown kind “${oneLine(kind, KIND_CHARS)}”`
  return `gave an entry of the kind “${kind}” whose ${String(field)} is ${issue?.code === 'too_big' ? 'too long' : 'not a string'}`
}

/** Validates what a sandboxed parser or an adapter gives during one run. */
export function createNormaliser(): (output: unknown) => Normalised {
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

  return (output) => {
    if (!Array.isArray(output)) return { entries: [], fault: 'gave something that is no list of entries' }
    if (output.length > ENTRIES_A_LINE) return { entries: [], fault: `gave more than ${ENTRIES_A_LINE} entries` }
    const normalised: Normalised = { entries: [] }
    for (const value of output.map(inOurDialect)) {
      const read = entry.safeParse(value)
      if (read.success) normalised.entries.push(typed(read.data))
      else normalised.fault ??= faultIn(value, read.error)
    }
    return normalised
  }
}
