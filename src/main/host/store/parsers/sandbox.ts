import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads'
import type { ParsedBatch, ParserFile, ParserInput, SandboxedParser } from '#core/parsers/sandboxed.ts'

/** The thread keeps a parser to a shorter deadline itself, so only a thread that has died takes this long. */
const SILENCE_MS = 30_000
/** A thread with no run to parse is ended after this long. The next one starts in about a tenth of a second. */
const IDLE_MS = 30_000

export interface ThreadLink {
  port: MessagePort
  /** Set to 1 when the port has an answer. */
  answered: Int32Array
}

export type ThreadRequest =
  /** A run's first batch brings its parser. */
  | { type: 'batch'; run: number; parser?: ParserFile; lines: ParserInput[]; isLast: boolean }
  | { type: 'close'; run: number }

export interface ParserSandbox {
  /** An instance of the parser, for one run. Nothing is loaded until it has a batch. */
  open(parser: ParserFile): SandboxedParser
  close(): void
}

/**
 * Runs addons' parsers in a thread, and waits for each answer. The thread is there because an engine can only be loaded
 * asynchronously, and items are made inside the transaction that commits their lines.
 */
export function createParserSandbox(script: string): ParserSandbox {
  const runs = new Set<number>()
  let thread: (ThreadLink & { worker: Worker }) | undefined
  let idle: NodeJS.Timeout | undefined
  let nextRun = 0

  function start(): NonNullable<typeof thread> {
    const { port1, port2 } = new MessageChannel()
    const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT))
    const workerData: ThreadLink = { port: port2, answered }
    const worker = new Worker(script, { workerData, transferList: [port2], env: {}, execArgv: [] })
    worker.on('error', (error) => console.error('The thread of the parsers failed:', error)).unref()
    return { worker, port: port1, answered }
  }

  function close(): void {
    clearTimeout(idle)
    void thread?.worker.terminate()
    thread = undefined
  }

  function ask(request: ThreadRequest): ParsedBatch {
    clearTimeout(idle)
    thread ??= start()
    const { port, answered } = thread
    Atomics.store(answered, 0, 0)
    port.postMessage(request)
    // A late notice of the answer before this one can end a wait early.
    while (Atomics.wait(answered, 0, 0, SILENCE_MS) === 'ok');
    const answer = receiveMessageOnPort(port)
    if (!answer) close()
    return answer?.message ?? { outputs: [], ended: 'Its sandbox gave no answer.' }
  }

  return {
    close,
    open({ file, source }) {
      const run = nextRun++
      return {
        parse(lines, isLast) {
          const parser = runs.has(run) ? undefined : { file, source }
          runs.add(run)
          return ask({ type: 'batch', run, parser, lines, isLast })
        },
        close() {
          if (!runs.delete(run)) return
          thread?.port.postMessage({ type: 'close', run } satisfies ThreadRequest)
          if (runs.size === 0) idle = setTimeout(close, IDLE_MS).unref()
        },
      }
    },
  }
}
