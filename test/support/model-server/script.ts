/** A model call, whichever API carried it. */
export interface ModelRequest {
  model: string
  /** The text of each user message, oldest first. CLIs add their own reminders to these. */
  prompts: string[]
  /** The script that the latest `[[name]]` marker chose. */
  script: string | undefined
  /** The tool results since that marker. */
  toolResults: ToolResult[]
  /** The names of the tools on offer. */
  tools: string[]
  /** The whole body as it was sent, to look for anything in the context. */
  raw: string
  headers: Record<string, string | string[] | undefined>
  /** The tokens that its answer reported. A call that failed has none. */
  usage?: TokenCounts
}

interface ToolResult {
  text: string
  isError: boolean
}

export interface ToolCall {
  name: string
  input: unknown
}

export interface TokenCounts {
  /** Input that was not read from the cache. */
  input: number
  output: number
  cached: number
}

/** One answer of the model. */
export interface Reply {
  thinking?: string
  text?: string
  tools?: ToolCall[]
  /** Answers with this HTTP error instead. */
  error?: { status: number; message?: string }
  usage?: TokenCounts
  /** Sent with the answer or the error, as a vendor's limits are. */
  headers?: Record<string, string>
  /** The `finish_reason` of a chat completion, such as `length`. */
  finish?: string
  /** Characters in each streamed chunk. */
  chunkSize?: number
  /** The pause after each chunk. */
  delayMs?: number
  /** The stream holds in the middle of `text` until this settles. If it rejects, the connection breaks there. */
  gate?: Promise<unknown>
  /** What is sent before the gate: a beginning of `text`. By default, its first half. */
  beforeGate?: string
}

type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>)

/** By marker name. `default` answers a conversation that has no marker. */
export type Scripts = Record<string, Step[]>

/** What a wire format reads out of a request's conversation, in order. */
export type Turn = { kind: 'prompt'; text: string } | ({ kind: 'result' } & ToolResult)

export const DEFAULT_USAGE: TokenCounts = { input: 100, output: 20, cached: 0 }

const MARKER = /\[\[([\w-]+)\]\]/g

/** Where a conversation stands. Request order and the last message prove nothing: CLIs retry and append their own. */
export function locate(turns: Turn[]): Pick<ModelRequest, 'prompts' | 'script' | 'toolResults'> {
  const prompts: string[] = []
  let script: string | undefined
  let toolResults: ToolResult[] = []
  for (const turn of turns) {
    if (turn.kind === 'result') {
      toolResults.push({ text: turn.text, isError: turn.isError })
      continue
    }
    prompts.push(turn.text)
    const marker = [...turn.text.matchAll(MARKER)].at(-1)
    if (marker) {
      script = marker[1]
      toolResults = []
    }
  }
  return { prompts, script, toolResults }
}

/** Each step is passed by the results of its tool calls; a function counts as one call. */
export async function replyTo(request: ModelRequest, scripts: Scripts): Promise<Reply> {
  const name = request.script ?? 'default'
  let results = request.toolResults.length
  for (const step of scripts[name] ?? []) {
    results -= typeof step === 'function' ? 1 : step.tools?.length || 1
    if (results < 0) return typeof step === 'function' ? step(request) : step
  }
  const message = `The script "${name}" has no step after ${request.toolResults.length} tool results.`
  return { error: { status: 400, message } }
}

/** A gate for a reply, and the function that opens it. */
export function createGate(): { gate: Promise<void>; release: () => void } {
  // Playwright runs on the machine's own Node, and Node 20 has no `Promise.withResolvers`.
  let release = () => {}
  const gate = new Promise<void>((resolve) => {
    release = resolve
  })
  return { gate, release }
}
