import { randomUUID } from 'node:crypto'
import { DEFAULT_USAGE, type Reply, type Turn } from './script.ts'
import { chunks, textChunks, type WireEvent, type WireFormat, type WireRequest } from './wire.ts'

type Content = string | { type: string; text?: string; content?: Content; is_error?: boolean }[]

interface Body {
  model: string
  stream?: boolean
  messages: { role: string; content: Content }[]
  tools?: { name: string }[]
}

type Block =
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'text'; text: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown }

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}

/** The Anthropic Messages API. */
export const anthropic: WireFormat = {
  handles: (path) => path === '/v1/messages',
  stubs: { '/v1/messages/count_tokens': { input_tokens: DEFAULT_USAGE.input } },

  read(body) {
    const { model, stream, messages, tools = [] } = body as Body
    return {
      model,
      turns: messages.flatMap(({ role, content }) => (role === 'user' ? turnsOf(content) : [])),
      tools: tools.map((tool) => tool.name),
      streaming: stream === true,
    }
  },

  async *stream(reply, request) {
    const { content, stop_reason, usage, ...message } = messageOf(reply, request)
    yield event('message_start', {
      message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    })
    for (const [index, block] of content.entries()) {
      yield event('content_block_start', { index, content_block: emptied(block) })
      for await (const delta of deltasOf(block, reply)) yield event('content_block_delta', { index, delta })
      yield event('content_block_stop', { index })
    }
    yield event('message_delta', {
      delta: { stop_reason, stop_sequence: null },
      usage: { output_tokens: usage.output_tokens },
    })
    yield event('message_stop', {})
  },

  whole: messageOf,
  error: (status, message) => ({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }),
}

function turnsOf(content: Content): Turn[] {
  if (typeof content === 'string') return [{ kind: 'prompt', text: content }]
  return content.flatMap((block): Turn[] => {
    if (block.type === 'text') return [{ kind: 'prompt', text: block.text ?? '' }]
    if (block.type !== 'tool_result') return []
    return [{ kind: 'result', text: textOf(block.content ?? ''), isError: block.is_error === true }]
  })
}

function textOf(content: Content): string {
  return typeof content === 'string' ? content : content.map((block) => block.text ?? '').join('\n')
}

function messageOf(reply: Reply, request: WireRequest) {
  const content: Block[] = []
  if (reply.thinking) content.push({ type: 'thinking', thinking: reply.thinking, signature: 'c2lnbmF0dXJl' })
  if (reply.text) content.push({ type: 'text', text: reply.text })
  for (const call of reply.tools ?? []) content.push({ type: 'tool_use', id: newId('toolu'), ...call })
  const { input, output, cached } = reply.usage ?? DEFAULT_USAGE
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: request.model,
    content,
    stop_reason: reply.tools?.length ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: {
      input_tokens: input,
      output_tokens: output,
      cache_read_input_tokens: cached,
      cache_creation_input_tokens: 0,
    },
  }
}

function emptied(block: Block): Block {
  switch (block.type) {
    case 'thinking':
      return { ...block, thinking: '', signature: '' }
    case 'text':
      return { ...block, text: '' }
    case 'tool_use':
      return { ...block, input: {} }
  }
}

async function* deltasOf(block: Block, reply: Reply): AsyncIterable<object> {
  switch (block.type) {
    case 'thinking':
      for await (const thinking of chunks(block.thinking, reply)) yield { type: 'thinking_delta', thinking }
      yield { type: 'signature_delta', signature: block.signature }
      return
    case 'text':
      for await (const text of textChunks(reply)) yield { type: 'text_delta', text }
      return
    case 'tool_use':
      yield { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
  }
}

function event(type: string, fields: object): WireEvent {
  return { event: type, data: { type, ...fields } }
}

function newId(prefix: string): string {
  return `${prefix}_${randomUUID().replaceAll('-', '')}`
}
