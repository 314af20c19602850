import { readFileSync } from 'node:fs'
import { getCACertificates, setDefaultCACertificates } from 'node:tls'
import OpenAI from 'openai'
import { z } from 'zod'
import { fail, ok, type Result } from '#core/result.ts'
import type { Failure } from '#core/session/failure.ts'
import { brokenOff, explain, notAnApi, type Server } from './failures.ts'

/** A session's first prompt waits for the list. */
const LIST_DEADLINE_MS = 5000
/** Ten times the longest answer of any model. One that goes past it is repeating itself. */
const MAX_ANSWER_CHARS = 4_000_000

export type ChatMessage = OpenAI.ChatCompletionMessageParam

export interface Piece {
  kind: 'text' | 'thought'
  text: string
}

export interface Completion {
  finish: string
  usage?: OpenAI.CompletionUsage
}

const modelList = z.array(z.object({ id: z.string() }))
const maybeText = z.string().nullish().catch(undefined)
/** Servers have two names for reasoning, and neither is OpenAI's. */
const delta = z.object({ content: maybeText, reasoning: maybeText, reasoning_content: maybeText })

function trust(certificates: string): void {
  try {
    setDefaultCACertificates([...getCACertificates(), readFileSync(certificates, 'utf8')])
  } catch {
    // As in Node, a file that cannot be used adds nothing. A server that needs it is then refused, with the reason.
  }
}

export interface Endpoint {
  listModels(): Promise<Result<string[], Failure>>
  /** Streams one answer. The next piece is read only when `onPiece` has resolved. */
  complete(
    request: { model: string; messages: ChatMessage[] },
    onPiece: (piece: Piece) => Promise<void>,
    signal: AbortSignal,
  ): Promise<Result<Completion, Failure>>
}

/** An OpenAI-compatible server. */
export function connect(server: Server): Endpoint {
  if (server.certificates) trust(server.certificates)
  const headers = { 'content-type': 'application/json', ...(server.key && { authorization: `Bearer ${server.key}` }) }
  const client = new OpenAI({
    baseURL: server.address,
    apiKey: 'unused',
    maxRetries: 1,
    logLevel: 'off',
    // The library's own headers describe this machine, and carry what the environment holds for OpenAI alone.
    fetch: (url, init) => fetch(url, { ...init, headers }),
  })

  return {
    async listModels(): Promise<Result<string[], Failure>> {
      try {
        const body = await client.get<{ data?: unknown }>('/models', { timeout: LIST_DEADLINE_MS, maxRetries: 0 })
        const models = modelList.safeParse(body.data === null ? [] : (body.data ?? body)).data
        return models ? ok([...new Set(models.map(({ id }) => id))].sort()) : fail(notAnApi(server))
      } catch (error) {
        return fail(explain(error, server))
      }
    },

    async complete(
      request: { model: string; messages: ChatMessage[] },
      onPiece: (piece: Piece) => Promise<void>,
      signal: AbortSignal,
    ): Promise<Result<Completion, Failure>> {
      let finish: string | undefined
      let usage: Completion['usage']
      let length: number | undefined
      try {
        const body = { ...request, stream: true, stream_options: { include_usage: true } } as const
        for await (const chunk of await client.chat.completions.create(body, { signal })) {
          const choice = chunk.choices?.[0]
          const { content, reasoning, reasoning_content } = delta.safeParse(choice?.delta).data ?? {}
          const thought = reasoning || reasoning_content
          if (thought) await onPiece({ kind: 'thought', text: thought })
          if (content) await onPiece({ kind: 'text', text: content })
          finish = choice?.finish_reason ? String(choice.finish_reason) : finish
          usage = chunk.usage ?? usage
          length = (length ?? 0) + (thought?.length ?? 0) + (content?.length ?? 0)
          if (length > MAX_ANSWER_CHARS) return ok({ finish: 'length' })
        }
      } catch (error) {
        return fail(explain(error, server, request.model))
      }
      if (length === undefined) return fail(notAnApi(server))
      return finish ? ok({ finish, usage }) : fail(brokenOff(server))
    },
  }
}
