import { DEFAULT_USAGE, type Reply } from './script.ts'
import { chunks, textChunks, type WireFormat } from './wire.ts'

interface Body {
  model: string
  stream?: boolean
  messages: { role: string; content: string | { text?: string }[] }[]
}

/** OpenAI's Chat Completions API, as Ollama and its like serve it to a model without tools. */
export const chat: WireFormat = {
  handles: (path) => path === '/v1/chat/completions',
  stubs: { '/v1/models': { object: 'list', data: [{ id: 'small' }, { id: 'large' }] } },

  read(body) {
    const { model, messages, stream = false } = body as Body
    const prompts = messages
      .filter(({ role }) => role === 'user')
      .map(({ content }) => (typeof content === 'string' ? content : content.map(({ text }) => text).join('')))
    return { model, turns: prompts.map((text) => ({ kind: 'prompt', text })), tools: [], streaming: stream }
  },

  async *stream(reply) {
    yield piece({ role: 'assistant', content: '' })
    for await (const reasoning of chunks(reply.thinking ?? '', reply)) yield piece({ reasoning })
    for await (const content of textChunks(reply)) yield piece({ content })
    yield piece({}, reply.finish ?? 'stop')
    yield { data: { choices: [], usage: usageOf(reply) } }
    yield { data: '[DONE]' }
  },

  whole: (reply) => ({
    choices: [{ index: 0, message: { role: 'assistant', content: reply.text }, finish_reason: reply.finish ?? 'stop' }],
    usage: usageOf(reply),
  }),
  error: (_status, message) => ({ error: { message } }),
}

const piece = (delta: object, finish_reason: string | null = null) => ({
  data: { object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason }] },
})

const usageOf = ({ usage = DEFAULT_USAGE }: Reply) => ({
  prompt_tokens: usage.input + usage.cached,
  completion_tokens: usage.output,
  prompt_tokens_details: { cached_tokens: usage.cached },
})
