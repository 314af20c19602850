import { SANDBOX_SCHEME } from '#core/contract/addresses.ts'
import { MAX_PARSED_CHARS } from '#core/contract/limits.ts'
import type { LineBatch } from '#core/contract/parsers.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { head } from '#core/text.ts'
import { type WorkerReply, type WorkerRequest, workerMain } from './worker-main.ts'

/** A batch takes milliseconds. This leaves room for a busy machine to start a process. */
const DEADLINE_MS = 8000

/** The parser chooses its messages, and they are shown whole. */
const MESSAGE_CHARS = 500

const SILENT = `It gave no answer in ${DEADLINE_MS / 1000} seconds: it is in an endless loop, or took too much memory.`

const WORKER = `onmessage = ({ ports }) => { onmessage = null; (${workerMain})(ports[0], ${MAX_PARSED_CHARS}) }`

export interface Sandbox {
  /** Resolves when the module has loaded. */
  ready: Promise<Result<void>>
  /** One batch at a time. After a failure the sandbox is closed. */
  parse(batch: LineBatch): Promise<Result<string>>
  close(): void
}

/** Runs a parser's source in a worker, inside a frame that has no origin and a process of its own. */
export function openSandbox(source: string, onMistake?: (mistake: string) => void): Sandbox {
  const { port1: port, port2 } = new MessageChannel()
  const frame = document.createElement('iframe')
  let waiting: ((reply: Result<WorkerReply>) => void) | undefined
  let failure: string | undefined
  let nextId = 0

  /** Removing the frame ends even an endless loop at once, which `terminate` does not. */
  function end(reason: string): Result<never> {
    failure ??= reason
    port.close()
    frame.remove()
    waiting?.(fail(failure))
    return fail(failure)
  }

  async function ask(request: WorkerRequest): Promise<Result<WorkerReply>> {
    if (failure !== undefined) return fail(failure)
    const deadline = setTimeout(end, DEADLINE_MS, SILENT)
    port.postMessage(request)
    const reply = await new Promise<Result<WorkerReply>>((resolve) => {
      waiting = resolve
    })
    waiting = undefined
    clearTimeout(deadline)
    return reply.ok && reply.value.type === 'error' ? end(head(String(reply.value.message), MESSAGE_CHARS)) : reply
  }

  port.onmessage = ({ data }) => (waiting ? waiting(ok(Object(data))) : end('It sent messages that nobody asked for.'))
  frame.hidden = true
  frame.sandbox.add('allow-scripts')
  frame.src = `${SANDBOX_SCHEME}://${crypto.randomUUID()}/`
  frame.addEventListener('load', () => frame.contentWindow?.postMessage(WORKER, '*', [port2]), { once: true })
  document.body.append(frame)

  return {
    ready: ask({ type: 'init', source }).then((reply) => (reply.ok ? ok() : reply)),
    close: () => void end('It was closed.'),
    async parse(batch) {
      const reply = await ask({ type: 'batch', id: nextId++, ...batch })
      if (!reply.ok) return reply
      const { json, mistake }: { json?: unknown; mistake?: unknown } = reply.value.type === 'results' ? reply.value : {}
      if (typeof mistake === 'string') onMistake?.(head(mistake, MESSAGE_CHARS))
      return typeof json === 'string' && json.length <= MAX_PARSED_CHARS
        ? ok(json)
        : end('It gave an answer that cannot be read.')
    },
  }
}
