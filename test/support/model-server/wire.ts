import { setTimeout as sleep } from 'node:timers/promises'
import type { Reply, Turn } from './script.ts'

/** Small enough that any sentence arrives in several deltas. */
const DEFAULT_CHUNK_SIZE = 12

/** One server-sent event. */
export interface WireEvent {
  event?: string
  data: unknown
}

export interface WireRequest {
  model: string
  turns: Turn[]
  tools: string[]
  streaming: boolean
}

/** One vendor's HTTP API. */
export interface WireFormat {
  /** Whether this path, without its query, is a model call. */
  handles(path: string): boolean
  /** Fixed JSON answers to the API's other paths. */
  stubs?: Record<string, unknown>
  read(body: unknown, path: string): WireRequest
  stream(reply: Reply, request: WireRequest): AsyncIterable<WireEvent>
  /** The body for a client that did not ask for a stream. */
  whole(reply: Reply, request: WireRequest): unknown
  error(status: number, message: string): unknown
}

/** Any text of a reply, in the reply's chunks and at its pace. */
export async function* chunks(text: string, reply: Reply): AsyncIterable<string> {
  const characters = [...text]
  const size = reply.chunkSize ?? DEFAULT_CHUNK_SIZE
  for (let at = 0; at < characters.length; at += size) {
    yield characters.slice(at, at + size).join('')
    if (reply.delayMs) await sleep(reply.delayMs)
  }
}

/** The reply's `text`, held at its gate. */
export async function* textChunks(reply: Reply): AsyncIterable<string> {
  const text = reply.text ?? ''
  if (!reply.gate) return yield* chunks(text, reply)
  const characters = [...text]
  const head = reply.beforeGate ?? characters.slice(0, Math.ceil(characters.length / 2)).join('')
  yield* chunks(head, reply)
  await reply.gate
  yield* chunks(text.slice(head.length), reply)
}
