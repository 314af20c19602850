import { parentPort, workerData } from 'node:worker_threads'
import type { ParserMistake } from '#core/parsers/sandboxed.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import { openDatabase } from './database.ts'
import { createEngine } from './engine.ts'
import type { WorkerCall, WorkerData, WorkerReply } from './worker-link.ts'

const { file, parserScript }: WorkerData = workerData
const onMistake = (mistake: ParserMistake) => parentPort?.postMessage({ mistake } satisfies WorkerReply)
const opened = openDatabase(file, 'write')
const engine = opened.ok ? ok(createEngine(opened.value, { script: parserScript, onMistake })) : opened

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
