// A toy agent with a protocol of its own. Tell it: Run `ls`. Put your own program's command in addon.json.
import { exec } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'

/** @param {object} event */
const print = (event) => console.log(JSON.stringify(event))

/** @type {(isAllowed: boolean) => void} */
let answer = () => {}
let turn = new AbortController()

/** @type {(command: string) => Promise<{ failed: boolean, output: string }>} */
const run = (command) =>
  new Promise((resolve) => {
    exec(command, { signal: turn.signal }, (error, out, err) => resolve({ failed: Boolean(error), output: out + err }))
  })

/** @param {string} command */
async function useShell(command) {
  const id = randomUUID()
  print({ event: 'may-run', id, command })
  const isAllowed = await new Promise((resolve) => {
    answer = resolve
  })
  const result = isAllowed ? await run(command) : { failed: true, output: 'Not allowed.' }
  print({ event: 'ran', id, ...result })
  return result.failed ? 'That did not work.' : 'Done.'
}

/** @param {string} text */
async function takeTurn(text) {
  turn = new AbortController()
  const command = /^Run .*?`(.+?)`/m.exec(text)?.[1]
  print({ event: 'said', text: command ? await useShell(command) : `You said:\n\n${text}` })
  print({ event: 'done', stopped: turn.signal.aborted, tokens: text.split(/\s+/).length })
}

// A real agent would read the conversation of that name back.
print({ event: 'ready', conversation: process.argv[2] ?? randomUUID() })

createInterface({ input: process.stdin }).on('line', (line) => {
  const { op, text, isAllowed } = JSON.parse(line)
  if (op === 'say') takeTurn(text)
  if (op === 'answer') answer(isAllowed)
  if (op === 'stop') turn.abort()
})
