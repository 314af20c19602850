import type { Mode } from '#core/policy/request.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { addUsage, NO_USAGE } from '#core/session/session.ts'
import { createSignal, type Signal } from '#core/signal.ts'
import { oneLine, tail } from '#core/text.ts'
import type { Usage } from '#core/transcript/item.ts'
import type { DriverEvent } from '../definition.ts'
import type { HostedSession, SessionRequest } from './host.ts'

/** A result keeps the end of what was said; the session has all of it. */
const OUTPUT_CHARS = 1_000_000
const TITLE_CHARS = 100
/** An agent that cannot correct its answer once it is told what is wrong is unlikely to on a third try. */
const RETRIES = 1

export interface AgentRunOptions {
  /** The folder to work in. */
  cwd: string
  prompt: string
  /** The session's name. */
  title?: string
  model?: string
  /** Stops the run when it fires. For a deadline, use `AbortSignal.timeout`. */
  signal?: AbortSignal
  /** Told the session's id before the prompt is sent, so that the run can be watched and answered. */
  onSession?(id: string): void
}

export interface ExecutionRunnerOptions extends AgentRunOptions {
  /** `ask` unless given. */
  mode?: Mode
}

export interface AgentRunResult<Data = unknown> {
  success: boolean
  /** The user, `stop` or the signal ended it. */
  stopped: boolean
  /** The agent's messages, a line feed between them. */
  output: string
  /** The validated answer of a planning or review call. */
  data?: Data
  /** Why it did not succeed, and what to do. */
  error?: string
  /** Missing if no session could be made. */
  sessionId?: string
  usage: Usage
}

export interface AgentRunner {
  /** Resolves once the prompt is on its way. It never rejects: `wait` has the failure. */
  start(): Promise<void>
  stop(): void
  isRunning(): boolean
  /** Starts the run if nothing has, and resolves when it has ended and its process is gone. */
  wait(): Promise<AgentRunResult>
  on(event: 'tool_start' | 'tool_end', handler: (tool: string) => void): void
  on(event: 'output', handler: (line: string) => void): void
}

/** Opens a session of one particular agent. */
export type OpenSession = (request: Omit<SessionRequest, 'agent' | 'env'>) => Promise<Result<HostedSession>>

/** What the agent gave as its answer in one turn. */
export interface Reply {
  /** Its last message. */
  last: string
  /** All of its messages, like a result's `output`. */
  whole: string
  structured?: unknown
}

/** For a run that must end in a particular answer. */
export interface Expectation<Data> {
  schema: object
  /** The error goes back to the agent, which gets one more try. */
  read(reply: Reply): Result<Data>
}

/** The text is cut only at twice the limit, so that few messages pay for a copy. */
function withMessage(said: string, message: string): string {
  const joined = said ? `${said}\n${message}` : message
  return joined.length > 2 * OUTPUT_CHARS ? tail(joined, OUTPUT_CHARS) : joined
}

/** The one runner, for every agent. It listens to the driver, never a parser. */
export function createRunner<Data>(open: OpenSession, options: ExecutionRunnerOptions, expected?: Expectation<Data>) {
  const signals: Record<'tool_start' | 'tool_end' | 'output', Signal<string>> = {
    tool_start: createSignal(),
    tool_end: createSignal(),
    output: createSignal(),
  }
  const result: AgentRunResult<Data> = { success: false, stopped: false, output: '', usage: NO_USAGE }
  const underway = Promise.withResolvers<void>()
  let reply: Reply = { last: '', whole: '' }
  let session: HostedSession | undefined
  let ended: Promise<AgentRunResult<Data>> | undefined
  let running = false

  function onDriverEvent(event: DriverEvent): void {
    if (event.type === 'tool-started') signals.tool_start.emit(event.tool)
    else if (event.type === 'tool-ended') signals.tool_end.emit(event.tool)
    else if (event.type === 'usage') result.usage = addUsage(result.usage, event.usage)
    else if (event.type === 'structured') reply.structured = event.value
    else if (event.type === 'said') {
      reply.last = event.text
      reply.whole = withMessage(reply.whole, event.text)
      result.output = withMessage(result.output, event.text)
      for (const line of event.text.split(/\r?\n/)) signals.output.emit(line)
    }
  }

  async function converse(hosted: HostedSession, prompt: string, triesLeft: number): Promise<Result<Data | undefined>> {
    reply = { last: '', whole: '' }
    const turn = result.stopped ? undefined : hosted.run(prompt)
    underway.resolve()
    const end = await turn
    if (end?.outcome === 'failed') return fail(end.message)
    result.stopped ||= end?.outcome === 'stopped'
    if (result.stopped) return fail('The run was stopped.')
    const answer = expected?.read(reply) ?? ok(undefined)
    if (answer.ok) return answer
    if (triesLeft === 0) return fail(`The agent’s answer cannot be used: ${answer.error}`)
    return converse(
      hosted,
      `That answer cannot be used: ${answer.error}\nAnswer again, with the JSON alone.`,
      triesLeft - 1,
    )
  }

  async function work(): Promise<Result<Data | undefined>> {
    const { cwd, prompt, title = oneLine(prompt, TITLE_CHARS), mode = 'ask', model } = options
    if (result.stopped) return fail('The run was stopped before it began.')
    if (prompt.trim() === '') return fail('A run needs a prompt.')
    const opened = await open({ folder: cwd, title, mode, model, outputSchema: expected?.schema })
    if (!opened.ok) return opened
    session = opened.value
    result.sessionId = session.id
    const unsubscribe = session.onEvent(onDriverEvent)
    try {
      options.onSession?.(session.id)
      return await converse(session, prompt, RETRIES)
    } finally {
      await session.close()
      unsubscribe()
    }
  }

  async function run(): Promise<AgentRunResult<Data>> {
    running = true
    if (options.signal?.aborted) stop()
    options.signal?.addEventListener('abort', stop)
    const outcome = await work().catch((error) => fail(messageOf(error)))
    options.signal?.removeEventListener('abort', stop)
    running = false
    underway.resolve()
    return outcome.ok ? { ...result, success: true, data: outcome.value } : { ...result, error: outcome.error }
  }

  function stop(): void {
    if (result.stopped || (ended && !running)) return
    result.stopped = true
    session?.stop()
  }

  function wait(): Promise<AgentRunResult<Data>> {
    ended ??= run()
    return ended
  }

  return {
    stop,
    wait,
    isRunning: () => running,
    start(): Promise<void> {
      void wait()
      return underway.promise
    },
    on(event: keyof typeof signals, handler: (value: string) => void): void {
      // Handlers run outside the driver's own call, so that one that throws cannot make the session lose a line.
      signals[event].subscribe((value) => queueMicrotask(() => handler(value)))
    },
  } satisfies AgentRunner
}
