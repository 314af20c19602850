// Codex runs this before each tool call. It takes the call to Signalbox and waits for the answer, however long the user
// takes. Codex blocks the call unless this exits with 0, so every failure is a refusal.
import { once } from 'node:events'
import { open } from 'node:fs/promises'
import { connect } from 'node:net'
import { createInterface } from 'node:readline'
import { json } from 'node:stream/consumers'

/** With this exit code, Codex gives the model what is on stderr. */
const DENIED = 2
/** The call was written a moment ago, so it is near the end of the conversation's file. */
const TAIL_BYTES = 1024 * 1024

async function lastRecords(path) {
  await using file = await open(path)
  const { size } = await file.stat()
  const length = Math.min(size, TAIL_BYTES)
  const { buffer } = await file.read(Buffer.alloc(length), 0, length, size - length)
  // The first line may be cut, and the last one unfinished.
  return buffer.toString().split('\n').slice(1, -1).reverse()
}

/** The model's own words for a command: the call's arguments, or the part of a script that makes the call. */
async function wordsOfCall({ transcript_path, tool_use_id, tool_input }) {
  const quotedCommand = JSON.stringify(tool_input.command).slice(1, -1)
  for (const line of await lastRecords(transcript_path)) {
    if (!line.includes('_call"')) continue
    const { type, call_id, arguments: args, input } = JSON.parse(line).payload
    if (type === 'function_call' && call_id === tool_use_id) return args
    if (type !== 'custom_tool_call') continue
    const matching = input.split('exec_command(').filter((part) => part.includes(quotedCommand))
    if (matching.length > 0) return matching.join('\n')
  }
  return undefined
}

/**
 * Codex does not tell a hook whether a command is to leave the sandbox, and asks about that afterwards. Knowing it now
 * lets one question do for both. If it cannot be found out, the user is asked twice.
 */
async function sandboxRequest(call) {
  const words = call.tool_name === 'Bash' ? await wordsOfCall(call).catch(() => undefined) : undefined
  if (words === undefined) return undefined
  const justification = /justification"?\s*:\s*"((?:[^"\\]|\\.)*)"/.exec(words)?.[1]
  return { leaves: /require_escalated/.test(words), justification }
}

const call = await json(process.stdin)
const params = { ...call, sandbox: await sandboxRequest(call) }
const address = process.env.SIGNALBOX_HOOK_ADDRESS
// In a sandbox it is a port.
const socket = /^\d+$/.test(address) ? connect(Number(address), '127.0.0.1') : connect(address)
socket.on('close', () => process.exit(DENIED))
socket.write(`${JSON.stringify({ id: `hook-${call.tool_use_id}`, method: 'signalbox/preToolUse', params })}\n`)

const [line] = await once(createInterface({ input: socket }), 'line')
const { verdict, reason = '' } = JSON.parse(line).result
socket.removeAllListeners('close').destroy()
if (verdict !== 'allow') {
  // Codex drops the last full stop, and goes on with the command.
  process.stderr.write(`${reason}\nThe step did not run.`)
  process.exitCode = DENIED
}
