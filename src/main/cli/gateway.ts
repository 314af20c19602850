import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { readdir, rm, stat, utimes } from 'node:fs/promises'
import { type IncomingHttpHeaders, performServerHandshake, type ServerHttp2Stream } from 'node:http2'
import { connect } from 'node:net'
import { basename, dirname, join, resolve } from 'node:path'
import { type Duplex, pipeline } from 'node:stream'
import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { messageOf } from '#core/result.ts'
import { tail } from '#core/text.ts'
import { reachOrStart } from '../client/detached.ts'
import { RELAYED_FLAG } from '../client/serve-flag.ts'
import { greetHost, request } from '../client/socket.ts'
import type { Bundle } from '../system/bundle.ts'
import { isWithin } from '../system/files/folder.ts'
import { readHostAddress } from '../system/host-address.ts'
import type { Paths } from '../system/paths.ts'
import { fromHeader, joinPipes, keepAlive, ROUTES, SESSION_OPTIONS, toHeader } from '../system/tunnel-protocol.ts'
import { VERSION } from '../system/version.ts'
import { print } from './output.ts'

/** Longer than the client's own deadline, so that it is the one to say what happened. */
const CLIENT_SILENCE_MS = 60_000
/** A host that is starting or closing takes seconds. */
const HOST_DEADLINE_MS = 45_000
/** It has to fit in a trailer. */
const STDERR_CHARS = 8000
/** A build that no client has used for this long is removed. */
const UNUSED_BUILD_MS = 30 * 24 * 60 * 60_000

function refuse(stream: ServerHttp2Stream, problem: string): void {
  if (stream.destroyed || stream.headersSent) stream.destroy()
  else stream.respond({ ':status': 502, problem: toHeader(problem) }, { endStream: true })
}

function splice(stream: Duplex, socket: Duplex): void {
  pipeline(stream, socket, () => {})
  pipeline(socket, stream, () => {})
}

async function serveConnect(stream: ServerHttp2Stream, authority: string): Promise<void> {
  const { hostname, port } = new URL(`tcp://${authority}`)
  // Names under localhost are for a browser to resolve, and the system may not know them.
  const host = hostname.endsWith('.localhost') ? 'localhost' : hostname.replace(/^\[|\]$/g, '')
  const socket = connect({ host, port: Number(port), noDelay: true, allowHalfOpen: true })
  stream.once('close', () => socket.destroy())
  await once(socket, 'connect')
  stream.respond({ ':status': 200 })
  splice(stream, socket)
}

function serveLocate(stream: ServerHttp2Stream, header: unknown, home: string): void {
  const asked = z.array(z.string()).parse(parseJson(fromHeader(header)))
  const paths = asked.map((path) => resolve(home, path))
  stream.respond({ ':status': 200, path: toHeader(paths.find(existsSync) ?? paths.at(-1)) }, { endStream: true })
}

async function serveSubcommand(stream: ServerHttp2Stream, header: unknown, bundle: Bundle): Promise<void> {
  const command = ['--disable-warning=ExperimentalWarning', bundle.script('cli'), RELAYED_FLAG, fromHeader(header)]
  const child = spawn(process.execPath, command, { env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } })
  let stderr = ''
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr = tail(stderr + text, STDERR_CHARS)
  })
  stream.once('close', () => child.kill())
  stream.respond({ ':status': 200 }, { waitForTrailers: true })
  stream.pipe(child.stdin).on('error', () => {})
  child.stdout.pipe(stream, { end: false })
  const [code] = await once(child, 'close')
  stream.once('wantTrailers', () => stream.sendTrailers({ code: String(code ?? 1), stderr: toHeader(stderr) }))
  stream.end()
}

/** Marks this build as used, and removes the uploaded ones that nobody has used for long. */
async function removeUnusedBuilds(build: string, paths: Paths): Promise<void> {
  const builds = dirname(build)
  if (basename(builds) !== 'builds') return
  await utimes(build, new Date(), new Date())
  const running = (await readHostAddress(paths.data))?.program
  for (const name of await readdir(builds)) {
    const other = join(builds, name)
    const isOld = Date.now() - (await stat(other)).mtimeMs > UNUSED_BUILD_MS
    if (isOld && !(running && isWithin(other, running))) await rm(other, { recursive: true, force: true })
  }
}

/** The far end of a tunnel. It holds no work, so nothing is lost when it ends with the link. */
export async function gateway(paths: Paths, bundle: Bundle, marker: string): Promise<number> {
  const program = bundle.script('cli')
  const build = dirname(bundle.resources)
  let upgrading: Promise<void> | undefined
  let connections = 0

  /** A detached host closes when its last client leaves and it has no work. Any other stays as it is. */
  async function closeOtherBuildIfIdle(signal: AbortSignal): Promise<void> {
    if ((await readHostAddress(paths.data))?.program === program) return
    const greeted = await greetHost(paths.data, { kind: 'subcommand', isRemote: true }, signal)
    if (!greeted.ok) return
    await request(greeted.value.rpc, 'leave', {})
    greeted.value.socket.destroy()
  }

  async function serveContract(stream: ServerHttp2Stream, kind: 'app' | 'subcommand'): Promise<void> {
    const signal = AbortSignal.timeout(HOST_DEADLINE_MS)
    if (connections++ === 0) upgrading = closeOtherBuildIfIdle(signal)
    stream.once('close', () => connections--)
    await upgrading
    const reached = await reachOrStart(paths, bundle, { signal, onWait() {} }, () =>
      greetHost(paths.data, { kind, isRemote: true }, signal),
    )
    if (!reached.ok) {
      return refuse(stream, signal.aborted ? `Another process has ${paths.data}, and does not answer.` : reached.error)
    }
    const { socket, rpc, host } = reached.value
    // From here on the bytes are the client's.
    rpc.dispose()
    socket.pause().removeAllListeners('data')
    if (stream.destroyed) return void socket.destroy()
    stream.once('close', () => socket.destroy())
    socket.once('close', () => stream.close())
    const version = host.version ?? VERSION
    const isOtherUpload = host.program !== program && isWithin(dirname(build), host.program ?? '/')
    stream.respond({ ':status': 200, version, outdated: String(version !== VERSION || isOtherUpload) })
    socket.pipe(stream).pipe(socket)
  }

  async function serve(stream: ServerHttp2Stream, headers: IncomingHttpHeaders): Promise<void> {
    if (headers[':method'] === 'CONNECT') return serveConnect(stream, String(headers[':authority']))
    switch (headers[':path']) {
      case ROUTES.contract:
        return serveContract(stream, headers.kind === 'app' ? 'app' : 'subcommand')
      case ROUTES.subcommand:
        return serveSubcommand(stream, headers.invocation, bundle)
      case ROUTES.locate:
        return serveLocate(stream, headers.paths, paths.home)
      default:
        return refuse(stream, 'The gateway has no such route.')
    }
  }

  await print(`\n${marker}\n`)
  const link = joinPipes(process.stdin, process.stdout, CLIENT_SILENCE_MS)
  const session = performServerHandshake(link, SESSION_OPTIONS)
  session.on('error', () => link.destroy())
  session.on('stream', (stream, headers) => {
    // A stream that fails also closes.
    stream.on('error', () => {})
    serve(stream, headers).catch((error) => refuse(stream, messageOf(error)))
  })
  keepAlive(session)
  void removeUnusedBuilds(build, paths).catch(() => {})
  await new Promise((resolve) => link.once('close', resolve))
  return process.exit(0)
}
