// An ACP agent that makes load. Its steps, `name` or `name=value`, are its arguments, or else the words of each prompt.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'

const WORDS_IN_PARAGRAPH = 30
const PROSE = `## The cart\n\nThe **total** is rounded once, in \`price()\`, and not for each line of the receipt.\n\n- One\n- Two\n\n\`\`\`ts\nconst total = round(sum(lines))\n\`\`\`\n\n`

let sessionId
let cancelled = false
let words = 0
let sleeper
/** By the id of a request, what waits for its answer. */
const asked = new Map()

async function send(message) {
  if (!process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)) await once(process.stdout, 'drain')
}

const update = (update) => send({ method: 'session/update', params: { sessionId, update } })
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })

const steps = {
  /** This many items: messages and finished steps in turn. */
  async items(count) {
    for (let made = 0; made < Number(count) && !cancelled; made += 2) {
      await say(`Looking at part ${made}.`)
      const content = [{ type: 'content', content: { type: 'text', text: `part ${made}` } }]
      const call = { toolCallId: randomUUID(), title: `Read part-${made}.ts`, kind: 'read', status: 'completed' }
      await update({ sessionUpdate: 'tool_call', ...call, content })
    }
  },
  /** Adds this many characters of Markdown to the message. */
  async fill(chars) {
    for (let left = Number(chars); left > 0; left -= PROSE.length) await say(PROSE)
  },
  /** `COUNT@PER_SECOND` deltas, each a word with its number and the time of its write: `w7t1767600000000`. */
  async stream(value) {
    const [count, perSecond] = value.split('@').map(Number)
    const start = performance.now()
    for (let sent = 0; sent < count && !cancelled; sent++) {
      const early = start + (sent * 1000) / perSecond - performance.now()
      if (early > 0) await delay(early)
      await say(`w${++words}t${Date.now()}${words % WORDS_IN_PARAGRAPH ? ' ' : '\n\n'}`)
    }
  },
  say: (word) => say(`${word} `),
  /** Says a file's text, 20 characters at a time. */
  async recite(file) {
    for (const piece of readFileSync(file, 'utf8').match(/.{1,20}/gsu)) await say(piece)
  },
  /** Says a file's text at once. */
  tell: (file) => say(readFileSync(file, 'utf8')),
  /** Says when it got the prompt: `at1767600000000`. */
  stamp: () => say(`at${Date.now()} `),
  exit: (code) => process.exit(Number(code)),
  wait: (ms) => delay(Number(ms)),
  /** Writes a file that no other run writes. */
  write: () => writeFileSync(`${randomUUID()}.txt`, 'done\n'),
  /** Adds a line to the file that `LEDGER` names, or else to `ledger` in the home folder. */
  note: (word) => appendFileSync(process.env.LEDGER ?? `${process.env.HOME}/ledger`, `${word}\n`),
  /** Waits for a file of this name in the home folder. */
  async until(name) {
    while (!existsSync(`${process.env.HOME}/${name}`)) await delay(50)
  },
  /** Asks for a command, and notes the word if that is allowed. */
  async run(word) {
    const id = randomUUID()
    const toolCall = { toolCallId: id, title: word, kind: 'execute', rawInput: { command: `touch ${word}` } }
    const options = ['allow_once', 'reject_once'].map((kind) => ({ optionId: kind, name: kind, kind }))
    const answered = new Promise((resolve) => asked.set(id, resolve))
    await update({ sessionUpdate: 'tool_call', ...toolCall, status: 'pending' })
    await send({ id, method: 'session/request_permission', params: { sessionId, toolCall, options } })
    const isAllowed = (await answered)?.outcome.optionId === 'allow_once'
    if (isAllowed) steps.note(word)
    await update({ sessionUpdate: 'tool_call_update', toolCallId: id, status: isAllowed ? 'completed' : 'failed' })
  },
  /** Keeps a process running, in a session of its own, until the turn ends. */
  sleeper() {
    sleeper = spawn('/bin/sleep', ['120'], { detached: true, stdio: 'ignore' })
  },
}

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { sessionCapabilities: { resume: {} } } }),
  'session/new'() {
    sessionId = randomUUID()
    return { sessionId }
  },
  'session/resume'(params) {
    sessionId = params.sessionId
    return {}
  },
  'session/cancel'() {
    cancelled = true
  },
  async 'session/prompt'({ prompt }) {
    cancelled = false
    for (const step of process.argv.length > 2 ? process.argv.slice(2) : prompt[0].text.split(' ')) {
      const [name, value] = step.split('=')
      await steps[name](value)
    }
    sleeper?.kill()
    return { stopReason: cancelled ? 'cancelled' : 'end_turn' }
  },
}

createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params, result: answer } = JSON.parse(line)
  if (!method) return asked.get(id)?.(answer)
  const result = await methods[method]?.(params)
  if (id !== undefined) await send({ id, result: result ?? {} })
})
