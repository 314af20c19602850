import { workerData } from 'node:worker_threads'
import type { ParsedBatch } from '#core/parsers/sandboxed.ts'
import { messageOf } from '#core/result.ts'
import { type Instance, openInstance } from './instance.ts'
import type { ThreadLink, ThreadRequest } from './sandbox.ts'

const { port, answered }: ThreadLink = workerData
const instances = new Map<number, Instance>()

async function answer({ run, parser, lines, isLast }: ThreadRequest & { type: 'batch' }): Promise<ParsedBatch> {
  if (parser) {
    const opened = await openInstance(parser)
    if (!opened.ok) return { outputs: [], ended: opened.error }
    instances.set(run, opened.value)
  }
  return instances.get(run)?.parse(lines, isLast) ?? { outputs: [], ended: 'Its sandbox was lost.' }
}

port.on('message', async (request: ThreadRequest) => {
  if (request.type === 'close') {
    instances.delete(request.run)
    return
  }
  port.postMessage(await answer(request).catch((error): ParsedBatch => ({ outputs: [], ended: messageOf(error) })))
  Atomics.store(answered, 0, 1)
  Atomics.notify(answered, 0)
})
