import type { Socket } from 'node:net'
import { resolve } from 'node:path'
import { finished } from 'node:stream/promises'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { type Line, MAX_LINE_BYTES } from '#core/log.ts'
import { fail, messageOf, ok, type Result } from '#core/result.ts'
import type { Environment } from './environment.ts'
import type { Executable } from './executable.ts'
import { checkFolder, checkProgram } from './launch-checks.ts'
import { createLineSplitter } from './line-splitter.ts'
import { type Relay, startRelay } from './relay-client.ts'
import { send } from './relay-protocol.ts'

/** Input that an agent has not read yet: room for the longest line, and for as much again behind it. */
const MAX_QUEUED_BYTES = 2 * MAX_LINE_BYTES

const OUTPUTS = ['stdout', 'stderr'] as const
type Output = (typeof OUTPUTS)[number]

export interface AgentProcessOptions {
  /** The built relay, or relay.ts itself where Node strips types. */
  relayScript: string
  executable: Executable
  args: string[]
  cwd: string
  /** The agent gets exactly this, and the run id. */
  env: Environment
  /** The address of the sandbox that it runs in, if it is confined. */
  sandbox?: string
  onLines(stream: Output, lines: Line[]): void
  /** A line passed `MAX_LINE_BYTES` and is dropped. `bytes` is how much of it had arrived by then. */
  onOverflow(stream: Output, bytes: number): void
}

export interface AgentProcess {
  /** Adds the line feed. Sends nothing, and says why, if the line is too long or the agent is not taking input. */
  write(line: string): Result<void>
  /** Stops reading, so that the agent blocks once the pipes are full. What was read already is still delivered. */
  pause(): void
  resume(): void
  /** A stream that nobody watches is read less often. */
  setWatched(is: boolean): void
  /** Ends the whole tree, by force after a deadline. What it printed is then delivered, even while paused. */
  stop(): void
  /** After every line was delivered and the tree is gone. 128 + n for signal n. */
  exited: Promise<{ code: number }>
}

/** Starts an agent behind the relay. No callback fires before the caller has the result. */
export async function spawnAgent(options: AgentProcessOptions): Promise<Result<AgentProcess>> {
  const { executable, cwd, env } = options
  const file = resolve(cwd, executable.file)
  for (const check of await Promise.all([checkFolder(cwd), checkProgram(file)])) {
    if (!check.ok) return check
  }
  const launch = { file, args: [...executable.args, ...options.args], cwd: resolve(cwd), env, sandbox: options.sandbox }
  const relay = await startRelay(options.relayScript, launch).catch((error: unknown) =>
    fail(`Signalbox could not start a process (${messageOf(error)}). Try again, and reinstall it if this goes on.`),
  )
  return relay.ok ? ok(attach(relay.value, options)) : relay
}

function attach(relay: Relay, options: AgentProcessOptions): AgentProcess {
  const { channels } = relay
  let reading = false
  let paused = false
  let stopping = false
  let isWatched = true
  // A stopped agent stays paused while it lives, so that one which ignores SIGTERM cannot flood the host meanwhile.
  let flushing = false

  function updateFlow(): void {
    if (!reading) return
    for (const stream of OUTPUTS) {
      if (paused && !flushing) channels[stream].pause()
      else channels[stream].resume()
    }
  }

  async function read(stream: Output): Promise<void> {
    const splitter = createLineSplitter(MAX_LINE_BYTES, {
      onLines: (lines) => options.onLines(stream, lines),
      onOverflow: (bytes) => options.onOverflow(stream, bytes),
    })
    await finished(channels[stream].on('data', splitter.push), { writable: false }).catch(() => {})
    splitter.end()
  }

  async function run(): Promise<{ code: number }> {
    await nextTurn()
    const delivered = OUTPUTS.map(read)
    reading = true
    updateFlow()
    const [code] = await Promise.all([relay.treeEnded, relay.closed, ...delivered])
    for (const socket of Object.values(channels)) socket.destroy()
    return { code }
  }

  return {
    exited: run(),
    write: (line) => writeLine(channels.stdin, line),
    pause() {
      paused = true
      updateFlow()
    },
    resume() {
      paused = false
      updateFlow()
    },
    setWatched(is) {
      if (is !== isWatched) send(channels.control, { type: 'watched', is })
      isWatched = is
    },
    stop() {
      if (stopping) return
      stopping = true
      relay.stop()
      void relay.treeEnded.then(() => {
        flushing = true
        updateFlow()
      })
    },
  }
}

function writeLine(stdin: Socket, line: string): Result<void> {
  if (!stdin.writable) return fail('The agent no longer takes input. Start it again.')
  const bytes = Buffer.byteLength(line)
  if (bytes > MAX_LINE_BYTES) {
    return fail(
      `The message is larger than ${MAX_LINE_BYTES / 2 ** 20} MB. Put it in a file and name the file instead.`,
    )
  }
  if (stdin.writableLength + bytes > MAX_QUEUED_BYTES) {
    return fail('The agent is not reading its input. Wait for it, or stop it and try again.')
  }
  // As bytes, since `writableLength` counts a string in characters.
  stdin.write(Buffer.from(`${line}\n`))
  return ok()
}
