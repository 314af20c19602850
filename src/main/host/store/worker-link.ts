import { Worker } from 'node:worker_threads'
import type { ParserMistake } from '#core/parsers/sandboxed.ts'
import { fail, messageOf, type Result } from '#core/result.ts'
import type { Engine } from './engine.ts'

export interface WorkerCall {
  id: number
  method: keyof Engine
  args: unknown[]
}

export interface WorkerData {
  file: string
  parserScript: string
}

export type WorkerReply = { id: number; result: Result<unknown> } | { mistake: ParserMistake }

export type Call<Methods extends keyof Engine> = <Method extends Methods>(
  method: Method,
  ...args: Parameters<Engine[Method]>
) => Promise<Result<Awaited<ReturnType<Engine[Method]>>>>

/** Calls the engine in its thread. If the thread dies, its calls fail and the next call starts another. */
export function linkWorker(script: string, workerData: WorkerData, onMistake: (mistake: ParserMistake) => void) {
  const waiting = new Map<number, (result: Result<unknown>) => void>()
  let worker: Worker | undefined
  let nextId = 0
  let ended = false

  function start(): Worker {
    const started = new Worker(script, { workerData, execArgv: ['--disable-warning=ExperimentalWarning'] })
    let cause = 'it exited'
    started.on('message', (reply: WorkerReply) => {
      if ('mistake' in reply) return onMistake(reply.mistake)
      waiting.get(reply.id)?.(reply.result)
      waiting.delete(reply.id)
    })
    started.on('error', (error) => {
      cause = messageOf(error)
    })
    started.on('exit', () => {
      worker = undefined
      for (const resolve of waiting.values()) resolve(fail(`The storage thread stopped: ${cause}.`))
      waiting.clear()
    })
    return started
  }

  function send(method: keyof Engine, ...args: unknown[]): Promise<Result<unknown>> {
    // A new thread would write without the lock on the data folder, and keep the process alive.
    if (ended) return Promise.resolve(fail('Signalbox is closing.'))
    return new Promise((resolve) => {
      const call: WorkerCall = { id: nextId++, method, args }
      worker ??= start()
      // It throws for a value that cannot be copied to the thread, and the call rejects.
      worker.postMessage(call)
      waiting.set(call.id, resolve)
    })
  }

  return {
    call: send as Call<keyof Engine>,
    async end(): Promise<void> {
      ended = true
      await worker?.terminate()
    },
  }
}
