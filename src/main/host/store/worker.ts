import { parentPort, workerData } from 'node:worker_threads'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { openDatabase } from './database.ts'
import { createEngine } from './engine.ts'
import type { WorkerCall, WorkerReply } from './worker-link.ts'

const opened = openDatabase(String(workerData), 'write')
const engine = opened.ok ? ok(createEngine(opened.value)) : opened

async function perform({ method, args }: WorkerCall): Promise<Result<unknown>> {
  if (!engine.ok) return engine
  try {
    return ok(await Reflect.apply(engine.value[method], undefined, args))
  } catch (error) {
    return fail(messageOf(error))
  }
}

parentPort?.on('message', async (call: WorkerCall) => {
  const reply: WorkerReply = { id: call.id, result: await perform(call) }
  parentPort?.postMessage(reply)
  if (engine.ok) void engine.value.keepUp()
})
