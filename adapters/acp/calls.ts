import { BoundedMap } from '#core/bounded-map.ts'
import { isRecord } from '#core/json.ts'
import type { ContentBlock } from '../content-block.ts'
import type { Diff, ToolUpdate } from './messages.ts'

/** More calls than this without a result will never get one. */
const RUNNING_CALLS = 1000
/** A finished call is held whole, for a late update that follows its result closely. */
const FINISHED_CALLS = 16

/** Gemini sends no tool name, but builds its ids from it. */
const GEMINI_ID = /^([\w.-]{1,128}?)__\1_\d/
/** Nor does opencode, but its first title is the name. */
const BARE_NAME = /^[\w.-]+$/

/** All that has been said about one tool call. */
export interface Call {
  id: string
  name: string | undefined
  namedByTitle: boolean
  title: string
  kind: string
  status: NonNullable<ToolUpdate['status']>
  blocks: ContentBlock[]
  diffs: Diff[]
  paths: string[]
  input: unknown
  output: unknown
  mcp: { server_name: string; tool_name: string } | undefined
}

export const isFinished = ({ status }: Pick<ToolUpdate, 'status'>) => status === 'completed' || status === 'failed'
export const toolNameOf = (call: Call) => call.name ?? call.kind

function begin({ toolCallId: id, title = '', name, _meta }: Omit<ToolUpdate, 'locations'>): Call {
  const given = name ?? _meta?.toolName ?? GEMINI_ID.exec(id)?.[1]
  const namedByTitle = given === undefined && BARE_NAME.test(title)
  const nothing = { blocks: [], diffs: [], paths: [], input: undefined, output: undefined, mcp: undefined }
  return { id, name: namedByTitle ? title : given, namedByTitle, title, kind: 'other', status: 'pending', ...nothing }
}

/** A call of which nothing has been said. */
export const callOf = (toolCallId: string): Call => begin({ toolCallId })

/** Agents leave out what they said before, also inside a field, so an update only ever adds. */
function merged(call: Call, update: ToolUpdate): Call {
  const { content, rawInput, locations } = update
  const diffs = content?.filter((part) => part?.type === 'diff') ?? []
  return {
    ...call,
    name: update.name ?? update._meta?.toolName ?? call.name,
    title: update.title ?? call.title,
    kind: update.kind === undefined || update.kind === 'other' ? call.kind : update.kind,
    status: update.status ?? call.status,
    blocks: content?.flatMap((part) => (part?.type === 'content' ? [part.content] : [])) ?? call.blocks,
    diffs: diffs.length > 0 ? diffs : call.diffs,
    paths: locations.length > 0 ? locations.map(({ path }) => path) : call.paths,
    input: isRecord(call.input) && isRecord(rawInput) ? { ...call.input, ...rawInput } : (rawInput ?? call.input),
    output: update.rawOutput ?? call.output,
    mcp: update._meta?.['gemini-cli']?.mcp ?? call.mcp,
  }
}

export interface Calls {
  find(id: string): Call | undefined
  /** The calls that have no result yet. */
  running(): Call[]
  /** Adds an update to what is known of its call, and returns the whole. */
  merge(update: ToolUpdate & { sessionUpdate?: string }): Call
}

/** Merges the updates of tool calls by id. */
export function createCalls(): Calls {
  const running = new BoundedMap<string, Call>(RUNNING_CALLS)
  const finished = new BoundedMap<string, Call>(FINISHED_CALLS)

  const find = (id: string) => running.get(id) ?? finished.get(id)

  return {
    find,
    running: () => [...running.values()],

    merge(update: ToolUpdate & { sessionUpdate?: string }): Call {
      const id = update.toolCallId
      // An id that is announced again after its result names a new call.
      const known = update.sessionUpdate === 'tool_call' ? running.get(id) : find(id)
      const call = merged(known ?? begin(update), update)
      const [to, from] = isFinished(call) ? [finished, running] : [running, finished]
      from.delete(id)
      to.set(id, call)
      return call
    },
  }
}
