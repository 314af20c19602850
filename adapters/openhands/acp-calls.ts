import { z } from 'zod'
import { BoundedMap } from '#core/bounded-map.ts'
import { textOf, textParts } from '#core/transcript/content.ts'
import type { Entry } from '#core/transcript/entry.ts'
import type { ContentPart } from '#core/transcript/tools.ts'
import { maybeText } from '../lenient.ts'
import { imagePart } from './content.ts'
import type { EventOf } from './events.ts'
import { callEntry, resultEntry } from './tool-steps.ts'

/** Calls are held with their output, and an update follows closely on the last. */
const REMEMBERED_CALLS = 64

type Call = EventOf<'ACPToolCallEvent'>

const readableBlock = z.object({
  content: z.union([
    z.object({ text: z.string() }).transform(({ text }) => textParts(text)),
    z
      .object({ type: z.literal('image'), data: z.string(), mime_type: maybeText, mimeType: maybeText })
      .transform((image) => [imagePart(image.data, image.mime_type ?? image.mimeType)]),
  ]),
})

function merge(before: Call | undefined, update: Call): Call {
  return {
    ...update,
    title: update.title || before?.title,
    status: update.status ?? before?.status,
    tool_kind: update.tool_kind ?? before?.tool_kind,
    raw_input: update.raw_input ?? before?.raw_input,
    raw_output: update.raw_output ?? before?.raw_output,
    content: update.content ?? before?.content,
  }
}

/** Text and images to read, and as data whatever else there is, such as diffs. */
function outputOf({ content: blocks = [], raw_output }: Call): { content: ContentPart[]; data?: object } {
  const read = blocks.map((block) => readableBlock.safeParse(block).data?.content)
  const parts = read.flatMap((each) => each ?? [])
  const content = parts.length === 0 && typeof raw_output === 'string' ? textParts(raw_output) : parts
  const others = blocks.filter((_, index) => read[index] === undefined)
  const data = {
    ...(others.length > 0 && { content: others }),
    ...(raw_output != null && raw_output !== textOf(content) && { raw_output }),
  }
  return Object.keys(data).length > 0 ? { content, data } : { content }
}

/** The tool calls of another agent that OpenHands drove. Their inputs are that agent's own, so no kind is guessed. */
export function createAcpCalls(): (update: Call, ts: string) => Entry[] {
  const calls = new BoundedMap<string, Call>(REMEMBERED_CALLS)

  return (update, ts) => {
    const id = `acp:${update.tool_call_id}`
    const call = merge(calls.get(id), update)
    calls.set(id, call)
    const { kind: native_kind, title, status } = call
    const name = call.tool_kind || 'a tool'
    const started = callEntry(id, name, { kind: 'OtherAction', native_kind, title, data: call.raw_input ?? {} }, ts)
    const output = outputOf(call)
    const is_error = call.is_error === true || status === 'failed'
    if (is_error || status === 'completed' || (status === undefined && call.raw_output != null)) {
      return [started, resultEntry(id, name, { kind: 'OtherObservation', native_kind, is_error, ...output }, ts)]
    }
    const text = textOf(output.content)
    return text ? [started, { kind: 'tool_progress', ts, toolUseId: id, text }] : [started]
  }
}
