import { DEFAULT_USAGE, type Reply, type Turn } from './script.ts'
import { chunks, textChunks, type WireFormat } from './wire.ts'

interface Part {
  text?: string
  functionResponse?: { response: { output?: string; error?: string } }
}

interface Body {
  contents: { role: string; parts: Part[] }[]
  tools?: { functionDeclarations?: { name: string }[] }[]
}

const MODEL_CALL = /^\/v1beta\/models\/([^:]+):(streamGenerateContent|generateContent)$/

/** The Gemini API. */
export const gemini: WireFormat = {
  handles: (path) => MODEL_CALL.test(path),

  read(body, path) {
    const { contents, tools = [] } = body as Body
    const [, model = '', method] = MODEL_CALL.exec(path) ?? []
    return {
      model,
      turns: contents.flatMap(({ role, parts }) => (role === 'user' ? parts.flatMap(turnsOf) : [])),
      tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
      streaming: method === 'streamGenerateContent',
    }
  },

  async *stream(reply) {
    for await (const text of chunks(reply.thinking ?? '', reply)) yield { data: piece([{ text, thought: true }]) }
    for await (const text of textChunks(reply)) yield { data: piece([{ text }]) }
    yield { data: ending(reply, '') }
  },

  whole: (reply) => ending(reply, reply.text ?? ''),
  error: (code, message) => ({ error: { code, message } }),
}

function turnsOf({ text, functionResponse }: Part): Turn[] {
  if (!functionResponse) return text === undefined ? [] : [{ kind: 'prompt', text }]
  const { output = '', error } = functionResponse.response
  return [{ kind: 'result', text: error ?? output, isError: error !== undefined }]
}

function piece(parts: object[], finishReason?: string) {
  return { candidates: [{ content: { role: 'model', parts }, finishReason }] }
}

function ending({ tools = [], usage = DEFAULT_USAGE }: Reply, text: string) {
  const calls = tools.map(({ name, input }) => ({ functionCall: { name, args: input } }))
  return {
    ...piece(text || calls.length === 0 ? [{ text }, ...calls] : calls, 'STOP'),
    usageMetadata: {
      promptTokenCount: usage.input + usage.cached,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output,
      totalTokenCount: usage.input + usage.cached + usage.output,
    },
  }
}
