import { randomUUID } from 'node:crypto'
import { DEFAULT_USAGE, type Reply, type ToolCall, type Turn } from './script.ts'
import { chunks, textChunks, type WireEvent, type WireFormat } from './wire.ts'

type Content = string | { text?: string }[]

interface Tool {
  type: string
  name?: string
  /** A namespace's tools. */
  tools?: Tool[]
}

interface Body {
  model: string
  stream?: boolean
  input: { type?: string; role?: string; content?: Content; output?: Content }[]
  tools?: Tool[]
}

/**
 * The OpenAI Responses API. A tool is named `tool` or `namespace.tool`; one whose input is a string is free-form, as
 * `apply_patch` is, and `web_search` is run by the API itself. Tool results carry no error flag.
 */
export const responses: WireFormat = {
  handles: (path) => path === '/v1/responses',

  read(body) {
    const { model, stream, input, tools = [] } = body as Body
    return { model, turns: input.flatMap(turnsOf), tools: tools.flatMap(namesOf), streaming: stream === true }
  },

  async *stream(reply) {
    const response = responseOf(reply)
    yield event('response.created', { response: { id: response.id } })
    for (const [output_index, item] of response.output.entries()) {
      const at = { output_index, item_id: item.id }
      if (item.type === 'reasoning') {
        yield event('response.output_item.added', { output_index, item: { ...item, summary: [] } })
        yield event('response.reasoning_summary_part.added', { ...at, summary_index: 0 })
        for await (const delta of chunks(reply.thinking ?? '', reply)) {
          yield event('response.reasoning_summary_text.delta', { ...at, summary_index: 0, delta })
        }
      } else if (item.type === 'message') {
        yield event('response.output_item.added', { output_index, item: { ...item, content: [] } })
        for await (const delta of textChunks(reply)) yield event('response.output_text.delta', { ...at, delta })
      } else {
        yield event('response.output_item.added', { output_index, item })
      }
      yield event('response.output_item.done', { output_index, item })
    }
    yield event('response.completed', { response })
  },

  whole: responseOf,

  /** A message that is a JSON object gives the error's own fields, such as its `type` and `resets_at`. */
  error: (_status, message) => ({ error: message.startsWith('{') ? JSON.parse(message) : { message } }),
}

function turnsOf({ type, role, content = '', output = '' }: Body['input'][number]): Turn[] {
  if (role === 'user') return [{ kind: 'prompt', text: textOf(content) }]
  const isResult = type === 'function_call_output' || type === 'custom_tool_call_output'
  return isResult ? [{ kind: 'result', text: textOf(output), isError: false }] : []
}

function textOf(content: Content): string {
  return typeof content === 'string' ? content : content.map((part) => part.text ?? '').join('\n')
}

function namesOf({ type, name = type, tools }: Tool): string[] {
  return tools ? tools.map((tool) => `${name}.${tool.name}`) : [name]
}

function responseOf(reply: Reply) {
  const output: { type: string; id: string; [field: string]: unknown }[] = []
  if (reply.thinking) {
    output.push({ type: 'reasoning', id: newId('rs'), summary: [{ type: 'summary_text', text: reply.thinking }] })
  }
  if (reply.text) {
    const content = [{ type: 'output_text', text: reply.text }]
    output.push({ type: 'message', id: newId('msg'), role: 'assistant', content })
  }
  output.push(...(reply.tools ?? []).map(callOf))
  const { input, output: output_tokens, cached } = reply.usage ?? DEFAULT_USAGE
  const usage = {
    input_tokens: input + cached,
    input_tokens_details: { cached_tokens: cached },
    output_tokens,
    total_tokens: input + cached + output_tokens,
  }
  return { id: newId('resp'), status: 'completed', output, usage }
}

function callOf({ name: fullName, input }: ToolCall) {
  if (fullName === 'web_search') return { type: 'web_search_call', id: newId('ws'), status: 'completed', action: input }
  const [name, namespace] = fullName.split('.').reverse()
  const call = { id: newId('fc'), call_id: newId('call'), name, namespace }
  if (typeof input === 'string') return { type: 'custom_tool_call', ...call, input }
  return { type: 'function_call', ...call, arguments: JSON.stringify(input) }
}

function event(type: string, fields: object): WireEvent {
  return { event: type, data: { type, ...fields } }
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`
}
