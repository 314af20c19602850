import { randomUUID } from 'node:crypto'
import { dirname, resolve } from 'node:path'
import { finished } from 'node:stream/promises'
import { stripVTControlCharacters } from 'node:util'
import { startDeadline } from '#adapters/deadline.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { RUN_ID_VARIABLE } from './process-list.ts'
import { endTree, type TreeRoot } from './process-tree.ts'
import { listenForRelay, type RelayListener } from './relay-listener.ts'
import {
  ADDRESS_VARIABLE,
  type Channels,
  type Launch,
  type RelayMessage,
  receive,
  send,
  TOKEN_VARIABLE,
} from './relay-protocol.ts'

/** The relay starts in a fifth of a second; a virus scanner or a swapping machine can make that many seconds. */
const START_DEADLINE_MS = 30_000
/** Well past the relay's own SIGKILL: only a relay that is stuck gets here. */
const STOP_DEADLINE_MS = 10_000
/** Enough of what the relay printed to explain why it did not start. */
const MAX_DIAGNOSTIC_CHARS = 1000
/** There is a relay for each agent, and it only copies bytes. */
const SMALL_HEAP = '--optimize-for-size'

/** The host's side of a relay whose agent is running. */
export interface Relay {
  channels: Channels
  /** The agent's exit code, once its tree is gone. Output may still be waiting in the channels. */
  treeEnded: Promise<number>
  /** The relay itself has gone too. */
  closed: Promise<unknown>
  stop(): void
}

export async function startRelay(script: string, launch: Launch): Promise<Result<Relay>> {
  const runId = randomUUID()
  const listener = await listenForRelay()
  let callOffDeadline: (() => void) | undefined
  try {
    const terminal = await openTerminal(script, listener, runId)
    callOffDeadline = startDeadline(START_DEADLINE_MS, terminal.kill)
    const channels = await Promise.race([listener.connected, terminal.exited.then(() => undefined)])
    if (!channels) return fail(await terminal.explainExit())
    return await launchAgent(terminal, channels, runId, { ...launch, env: { ...launch.env, [RUN_ID_VARIABLE]: runId } })
  } finally {
    callOffDeadline?.()
    await listener.close()
  }
}

/** The pseudo-terminal in which a relay runs. */
interface RelayTerminal {
  /** The relay's own exit code. */
  exited: Promise<number>
  kill(): void
  /** For a relay that ended before its agent started. */
  explainExit(): Promise<string>
}

async function openTerminal(script: string, { address, token }: RelayListener, runId: string): Promise<RelayTerminal> {
  const { spawn } = await import('node-pty')
  const { NODE_OPTIONS: _meantForTheHost, ...env } = process.env
  const pty = spawn(process.execPath, [SMALL_HEAP, resolve(script)], {
    cwd: dirname(process.execPath),
    env: {
      ...env,
      ELECTRON_RUN_AS_NODE: '1',
      [RUN_ID_VARIABLE]: runId,
      [ADDRESS_VARIABLE]: address,
      [TOKEN_VARIABLE]: token,
    },
  })
  let printed = ''
  let running = true
  // Always read: an agent that writes to /dev/tty would otherwise block.
  pty.onData((text) => {
    printed += text.slice(0, MAX_DIAGNOSTIC_CHARS - printed.length)
  })
  const exited = new Promise<number>((done) =>
    pty.onExit(({ exitCode, signal }) => {
      running = false
      done(signal ? 128 + signal : exitCode)
    }),
  )
  return {
    exited,
    kill(): void {
      // ConPTY takes no signal.
      if (running) pty.kill(process.platform === 'win32' ? undefined : 'SIGKILL')
    },
    async explainExit(): Promise<string> {
      const summary = `The relay that runs agents ended with code ${await exited} before the agent started.`
      return `${summary} Try again, and reinstall Signalbox if it goes on.\n${stripVTControlCharacters(printed)}`.trim()
    },
  }
}

async function launchAgent(
  terminal: RelayTerminal,
  channels: Channels,
  runId: string,
  launch: Launch,
): Promise<Result<Relay>> {
  const started = Promise.withResolvers<Result<void>>()
  const ended = Promise.withResolvers<number>()
  let root: TreeRoot | undefined
  let relayEndedTree = false

  receive<RelayMessage>(channels.control, (message) => {
    switch (message.type) {
      case 'started':
        root = { pid: message.pid, startedAt: message.startedAt }
        return started.resolve(ok())
      case 'failed':
        return started.resolve(fail(explainFailure(launch.file, message.code, message.message)))
      case 'ended':
        relayEndedTree = true
        return ended.resolve(message.code)
    }
  })
  send(channels.control, { type: 'launch', launch })

  const closed = Promise.all([terminal.exited, finished(channels.control).catch(() => {})]).then(async ([code]) => {
    // The agent was the relay's child, not ours, so its pid no longer proves anything.
    if (!relayEndedTree) await endTree({ runId, root: root && { ...root, endedAt: Date.now() } })
    ended.resolve(code)
  })

  const outcome = await Promise.race([started.promise, closed.then(async () => fail(await terminal.explainExit()))])
  if (!outcome.ok) {
    for (const socket of Object.values(channels)) socket.destroy()
    await closed
    return outcome
  }
  return ok({
    channels,
    treeEnded: ended.promise,
    closed,
    stop() {
      send(channels.control, { type: 'stop' })
      const deadline = setTimeout(terminal.kill, STOP_DEADLINE_MS)
      void terminal.exited.then(() => clearTimeout(deadline))
    },
  })
}

function explainFailure(file: string, code: string | undefined, message: string): string {
  switch (code) {
    case 'ENOENT':
      return `${file} needs an interpreter that is not installed. Check its first line, or reinstall the agent.`
    case 'E2BIG':
      return `The arguments and environment for ${file} are larger than the system allows. Shorten them.`
    default:
      return `${file} could not be started (${message}). Check that it runs in a terminal.`
  }
}
