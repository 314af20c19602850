// The process of an addon's adapter. Its arguments are the adapter's file, and then the agent's command.
import { spawn } from 'node:child_process'
import { Console } from 'node:console'
import type { Readable } from 'node:stream'
import { pathToFileURL } from 'node:url'
import type { FromAdapter, ToAdapter } from '#core/addons/adapter-messages.ts'
import type { AdapterDriver, AdapterSession, Answer, Program, ProgramOptions } from '#core/addons/public.ts'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { createLineSplitter } from '../host/processes/line-splitter.ts'

/** The session shows the end of stderr, where the message and the place of the error must still be. */
const STACK_LINES = 3

const [file = '', program = '', ...programArgs] = process.argv.slice(2)
const answers = new Map<number, (answer: Answer) => void>()
let driver: Promise<AdapterDriver> | undefined
let nextId = 0

const send = (message: FromAdapter) => process.stdout.write(`${JSON.stringify(message)}\n`)
const exit = (code: number) => process.stdout.write('', () => process.exit(code))

function onLines(stream: Readable, onLine: (line: string) => unknown): void {
  const splitter = createLineSplitter(MAX_LINE_BYTES, {
    onLines(lines) {
      for (const { text } of lines) onLine(text.replace(/\r$/, ''))
    },
    onOverflow: () => console.error('A line was too long, and was skipped.'),
  })
  stream.on('data', splitter.push).on('end', splitter.end)
}

function startProgram({ args = [], env, onLine, onExit = exit }: ProgramOptions): Program {
  // Where the machine has no Node, Signalbox stands in for it.
  const runtime = program === process.execPath ? { ELECTRON_RUN_AS_NODE: '1' } : {}
  const child = spawn(program, [...programArgs, ...args], {
    env: { ...process.env, ...runtime, ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
    windowsHide: true,
  })
  // A program that has gone says so by its exit.
  child.stdin.on('error', () => {})
  child.on('close', (code) => onExit(code ?? 1))
  onLines(child.stdout, (line) => {
    // The host pauses an agent that is faster than the disk.
    if (!send({ type: 'read', line }) && !child.stdout.isPaused()) {
      child.stdout.pause()
      process.stdout.once('drain', () => child.stdout.resume())
    }
    onLine(line)
  })
  return {
    write(line) {
      send({ type: 'wrote', line })
      child.stdin.write(`${line}\n`)
    },
    end: () => void child.stdin.end(),
    kill: () => void child.kill(),
  }
}

const ask: AdapterSession['ask'] = (request, withdrawn) => {
  if (withdrawn?.aborted) return Promise.resolve({ verdict: 'expired' })
  const id = nextId++
  send({ type: 'ask', id, request })
  withdrawn?.addEventListener('abort', () => send({ type: 'withdraw', id }), { once: true })
  return new Promise((resolve) => answers.set(id, resolve))
}

async function start({ folder, mode, model, resume }: ToAdapter & { type: 'start' }): Promise<AdapterDriver> {
  const { default: startAdapter } = await import(pathToFileURL(file).href)
  if (typeof startAdapter !== 'function') throw new Error(`${file} must export a default function start(session).`)
  const session: AdapterSession = {
    ...{ folder, mode, model, resume, ask },
    spawn: startProgram,
    show: (...entries) => void send({ type: 'show', entries }),
    report: (report) => void send({ type: 'report', report }),
  }
  const started: Partial<AdapterDriver> | undefined = await startAdapter(session)
  if (!started?.prompt || !started.interrupt) throw new Error(`${file} must give an object with prompt and interrupt.`)
  return started as AdapterDriver
}

async function receive(message: ToAdapter): Promise<unknown> {
  if (message.type === 'answer') {
    answers.get(message.id)?.(message.answer)
    return answers.delete(message.id)
  }
  if (message.type === 'start') driver = start(message)
  const ready = await driver
  if (message.type === 'prompt') return ready?.prompt(message.text, message.images)
  if (message.type === 'interrupt') return ready?.interrupt()
  if (message.type === 'set-mode') return ready?.setMode?.(message.mode)
  if (message.type === 'set-model') return ready?.setModel?.(message.model)
  return undefined
}

// The agent's own commands must not take every Electron app for Node.
delete process.env.ELECTRON_RUN_AS_NODE
// Stdout is the host's, so what an adapter prints goes to the raw log as stderr.
globalThis.console = new Console(process.stderr)
process.on('uncaughtException', (error) => {
  const lines = String(error?.stack ?? error).split('\n')
  console.error(lines.slice(0, STACK_LINES).join('\n'))
  exit(1)
})
onLines(process.stdin, (line) => receive(JSON.parse(line)))
