// The program that node-pty starts in place of an agent. A terminal would echo, cut and mix the agent's JSON, so the
// agent gets pipes, which this copies to and from the host's sockets. It outlives a killed host to end the tree.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import type { Readable } from 'node:stream'
import { finished } from 'node:stream/promises'
import { removeSocketAddress } from '../../system/socket-address.ts'
import { drain } from './drain.ts'
import { RUN_ID_VARIABLE } from './process-list.ts'
import { endTree, exitCodeOf, type TreeRoot } from './process-tree.ts'
import { createReadPace } from './read-pace.ts'
import {
  ADDRESS_VARIABLE,
  type Channel,
  type Channels,
  greeting,
  type HostMessage,
  type Launch,
  receive,
  send,
  TOKEN_VARIABLE,
} from './relay-protocol.ts'
import type { Enclosure } from './sandbox/enclosure.ts'

/** Output held for a paused host once the tree is gone. Pipes hold far less; only an escaped writer gets here. */
const MAX_TAIL_BYTES = 16 * 1024 * 1024

const neverNotified = new Int32Array(new SharedArrayBuffer(4))
const stopRequest = Promise.withResolvers<undefined>()
let treeIsGone = false
let isWatched = true
let lastInputAt = Number.NEGATIVE_INFINITY

function requestStop(): void {
  stopRequest.resolve(undefined)
}

function variable(name: string): string {
  const value = process.env[name]
  if (!value) throw new Error(`${name} is not set. Only Signalbox starts the relay.`)
  return value
}

async function connectToHost(address: string, token: string): Promise<Channels> {
  async function open(channel: Channel): Promise<Socket> {
    const socket = connect(address)
    await once(socket, 'connect')
    // A host that went away shows as `close` on the control channel.
    socket.on('error', () => {})
    socket.write(greeting(token, channel))
    return socket
  }
  try {
    return {
      control: await open('control'),
      stdin: await open('stdin'),
      stdout: await open('stdout'),
      stderr: await open('stderr'),
    }
  } finally {
    // The host does this too, unless it was killed.
    await removeSocketAddress(address)
  }
}

/** A timer would not do: a paused stream goes on reading until its buffer is full. */
function block(ms: number): void {
  Atomics.wait(neverNotified, 0, 0, ms)
}

/**
 * Unlike `pipe`, this keeps reading when the host has gone, so that the agent is not blocked while it shuts down. An
 * agent that was given the socket itself would die of a broken pipe, before its children could be listed.
 */
function forward(source: Readable, sink: Socket): void {
  const restAfter = createReadPace()
  source.on('data', (chunk: Buffer) => {
    if (!sink.writable || sink.writableLength > MAX_TAIL_BYTES) return
    if (!sink.write(chunk) && !treeIsGone) source.pause()
    const rest = restAfter(chunk.length, performance.now(), { isWatched, lastInputAt })
    if (rest > 0) block(rest)
  })
  source.on('error', requestStop)
  sink.on('drain', () => source.resume())
  sink.on('close', () => source.resume())
}

async function spawnProgram(launch: Launch): Promise<Enclosure> {
  const { file, args, cwd, env, sandbox } = launch
  if (sandbox === undefined) return { child: spawn(file, args, { cwd, env, windowsHide: true }), async askToEnd() {} }
  const { enclose } = await import('./sandbox/enclosure.ts')
  return enclose(sandbox, launch, 'pipe').catch((error: unknown) => {
    // Without its code, which would be taken for the program's own.
    throw new Error(`its sandbox failed: ${error}`)
  })
}

async function start(launch: Launch) {
  const startedAt = Date.now()
  const { child: agent, askToEnd } = await spawnProgram(launch)
  const { pid, stdin, stdout, stderr } = agent
  if (pid === undefined || !stdin || !stdout || !stderr) throw (await once(agent, 'error'))[0]
  const root: TreeRoot = { pid, startedAt }
  return { agent, stdin, stdout, stderr, root, askToEnd }
}

async function supervise(launch: Launch, host: Channels): Promise<number> {
  const started = await start(launch).catch(({ code, message }: NodeJS.ErrnoException) =>
    send(host.control, { type: 'failed', code, message }),
  )
  if (!started) return 1
  const { agent, stdin, stdout, stderr, root, askToEnd } = started
  send(host.control, { type: 'started', ...root })

  // Stands if the agent could not be ended even by force.
  let code = exitCodeOf(null, 'SIGKILL')
  agent.once('exit', (exitCode, signal) => {
    root.endedAt = Date.now()
    code = exitCodeOf(exitCode, signal)
    requestStop()
  })
  // An agent may close its input and go on working.
  stdin.on('error', () => {}).on('close', () => host.stdin.unpipe().resume())
  // Only a killed host ends its input. Claude Code would take that for a refusal of its open request, and work on.
  host.stdin.pipe(stdin, { end: false })
  host.stdin.on('data', () => {
    lastInputAt = performance.now()
  })
  forward(stdout, host.stdout)
  forward(stderr, host.stderr)

  await stopRequest.promise
  await askToEnd()
  await endTree({ runId: variable(RUN_ID_VARIABLE), root })
  treeIsGone = true
  await drain(stdout.resume(), stderr.resume())
  send(host.control, { type: 'ended', code })
  return code
}

async function main(): Promise<void> {
  for (const signal of ['SIGHUP', 'SIGINT', 'SIGTERM']) process.on(signal, requestStop)
  const host = await connectToHost(variable(ADDRESS_VARIABLE), variable(TOKEN_VARIABLE))

  const launchRequest = Promise.withResolvers<Launch>()
  receive<HostMessage>(host.control, (message) => {
    if (message.type === 'launch') launchRequest.resolve(message.launch)
    else if (message.type === 'watched') isWatched = message.is
    else requestStop()
  })
  finished(host.control).then(requestStop, requestStop)

  const launch = await Promise.race([stopRequest.promise, launchRequest.promise])
  const code = launch ? await supervise(launch, host) : 1
  const outputs = [host.stdout, host.stderr, host.control]
  await Promise.allSettled(outputs.map((socket) => finished(socket.end(), { readable: false })))
  process.exit(code)
}

main().catch((error: unknown) => {
  console.error(String(error))
  process.exit(1)
})
