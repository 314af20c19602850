// A toy agent that speaks version 1 of the Agent Client Protocol. Tell it: Run `ls`. It asks first.
import { exec } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'

/** @typedef {{ sessionId: string, prompt: { text?: string }[] }} Params */
/** @typedef {{ outcome: { outcome: string, optionId?: string } }} Permission */

const OPTIONS = [
  { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
  { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
]

/** @type {Map<string, (answer: Permission) => void>} */
const waiting = new Map()
let turn = new AbortController()

/** @param {object} message */
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))

/** @type {(sessionId: string, update: object) => void} */
const show = (sessionId, update) => send({ method: 'session/update', params: { sessionId, update } })

/** @type {(sessionId: string, toolCall: object) => Promise<Permission>} */
function askPermission(sessionId, toolCall) {
  const id = randomUUID()
  send({ id, method: 'session/request_permission', params: { sessionId, toolCall, options: OPTIONS } })
  return new Promise((resolve) => waiting.set(id, resolve))
}

/** @type {(command: string) => Promise<{ failed: boolean, text: string }>} */
const run = (command) =>
  new Promise((resolve) => {
    exec(command, { signal: turn.signal }, (error, out, err) => resolve({ failed: Boolean(error), text: out + err }))
  })

/** @type {(sessionId: string, command: string) => Promise<string>} */
async function useShell(sessionId, command) {
  const call = { toolCallId: randomUUID(), title: command, kind: 'execute', rawInput: { command } }
  show(sessionId, { sessionUpdate: 'tool_call', status: 'pending', ...call })
  const isAllowed = (await askPermission(sessionId, call)).outcome.optionId === 'allow'
  const { failed, text } = isAllowed ? await run(command) : { failed: true, text: 'Not allowed.' }
  const content = [{ type: 'content', content: { type: 'text', text } }]
  const status = failed ? 'failed' : 'completed'
  show(sessionId, { sessionUpdate: 'tool_call_update', toolCallId: call.toolCallId, status, content })
  return failed ? 'That did not work.' : 'Done.'
}

/** @type {Record<string, (params: Params) => unknown>} */
const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
  'session/new': () => ({ sessionId: randomUUID() }),
  // A real agent reads the conversation back here.
  'session/load': () => ({}),
  'session/cancel': () => turn.abort(),

  async 'session/prompt'({ sessionId, prompt }) {
    turn = new AbortController()
    const said = prompt.map((part) => part.text ?? '').join('\n')
    const command = /^Run .*?`(.+?)`/m.exec(said)?.[1]
    const text = command ? await useShell(sessionId, command) : `You said:\n\n${said}`
    if (turn.signal.aborted) return { stopReason: 'cancelled' }
    show(sessionId, { sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })
    return { stopReason: 'end_turn' }
  },
}

createInterface({ input: process.stdin }).on('line', async (line) => {
  const { id, method, params, result } = JSON.parse(line)
  if (method === undefined) {
    waiting.get(id)?.(result)
    waiting.delete(id)
    return
  }
  const answer = await methods[method]?.(params)
  if (id === undefined) return
  send(answer ? { id, result: answer } : { id, error: { code: -32601, message: `No method ${method}` } })
})
