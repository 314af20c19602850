// Stands in for Claude Code. At the first prompt it prints a history file's messages as its protocol has them.
import { once } from 'node:events'
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'

async function send(message) {
  if (!process.stdout.write(`${JSON.stringify(message)}\n`)) await once(process.stdout, 'drain')
}

async function replay(file) {
  let turns = 0
  for await (const line of createInterface(createReadStream(file))) {
    const { type, message, uuid, sessionId, toolUseResult } = JSON.parse(line)
    if (typeof message.content === 'string') turns++
    else await send({ type, message, uuid, session_id: sessionId, tool_use_result: toolUseResult })
  }
  await send({ type: 'assistant', message: { content: `Replayed ${turns} turns.` } })
  await send({ type: 'result', subtype: 'success' })
}

if (process.argv.includes('--version')) process.exit()
for await (const line of createInterface(process.stdin)) {
  const { type, request_id } = JSON.parse(line)
  if (type === 'user') await replay(process.argv[2])
  else await send({ type: 'control_response', response: { subtype: 'success', request_id, response: {} } })
}
