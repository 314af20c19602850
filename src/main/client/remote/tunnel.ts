import { addAbortListener } from 'node:events'
import { type ClientHttp2Stream, connect, type IncomingHttpHeaders, type OutgoingHttpHeaders } from 'node:http2'
import type { Duplex } from 'node:stream'
import type { CredentialPrompt } from '#core/forge/pull-request.ts'
import { parseJson } from '#core/json.ts'
import { fail, ok, type Reply, type Result } from '#core/result.ts'
import type { HostSettings } from '#core/settings.ts'
import { oneLine } from '#core/text.ts'
import type { Credentials } from '../../host/projects/forge/credentials.ts'
import type { Bundle } from '../../system/bundle.ts'
import {
  fromHeader,
  joinPipes,
  keepAlive,
  ROUTES,
  SESSION_OPTIONS,
  SILENCE_MS,
  toHeader,
} from '../../system/tunnel-protocol.ts'
import type { Client, Identity } from '../client.ts'
import { type Carrier, startCarrier } from './carrier.ts'
import { hostBuildOf } from './host-build.ts'
import { clientOnStream, type Expectations } from './remote-client.ts'
import { type SetUpOptions, startGateway } from './set-up.ts'
import { talkToShell } from './shell.ts'
import { passing, type Trouble } from './trouble.ts'

/** The longest that signing in or setting up may stand still, unless it waits for the user. */
const STALL_MS = 60_000
const PROBLEM_CHARS = 1000

interface RemoteConnection {
  client: Client
  version: string
  /** Another build runs there, because it had work or a client. */
  isOutdated: boolean
}

/** A subcommand that runs on the other machine. */
export interface RelayedCommand {
  /** Its stdin and stdout. */
  stream: Duplex
  /** Resolves once its output has been read. */
  ended: Promise<{ code: number; stderr: string }>
}

/** One ssh or command to another machine, which carries everything for that host. */
export interface Tunnel {
  /** Starts the host there, if none runs. */
  connect(kind: Identity['kind'], expectations: Expectations): Promise<Reply<RemoteConnection>>
  /** How many of those are open. */
  connections(): number
  /** A TCP connection from that machine to `host:port`. */
  dial(authority: string): Promise<Reply<Duplex>>
  run(invocation: unknown): Promise<Reply<RelayedCommand>>
  /** The first of these paths that exists there, or else the last. A relative one starts at the home folder. */
  locate(paths: string[]): Promise<Reply<string>>
  closed: Promise<Trouble>
  close(): void
}

export interface TunnelOptions extends SetUpOptions {
  bundle: Bundle
  /** Takes ssh's questions. Without a follower, each is declined. */
  credentials: Credentials
  /** Is given the open questions. Without it, nobody is asked. */
  onPrompts?(prompts: CredentialPrompt[]): void
  silenceMs?: number
}

const textIn = (header: unknown) => String(parseJson(fromHeader(header)) ?? '')

function tunnelOver(carrier: Carrier, silenceMs: number): Tunnel {
  carrier.forgetWarnings()
  const link = joinPipes(carrier.output, carrier.input, silenceMs)
  const session = connect('http://gateway', { ...SESSION_OPTIONS, createConnection: () => link })
  session.once('connect', () => session.destroyed || keepAlive(session, silenceMs))
  session.on('error', () => link.destroy()).once('close', () => link.destroy())
  let isWanted = true
  let connections = 0

  const closed = new Promise((resolve) => link.once('close', resolve)).then(async () => {
    session.destroy()
    const hasEnded = carrier.output.readableEnded || carrier.input.destroyed
    const trouble = isWanted && hasEnded ? await carrier.explain() : passing('It has stopped answering.')
    carrier.end()
    return trouble
  })

  function open(headers: OutgoingHttpHeaders) {
    type Opened = Reply<{ stream: ClientHttp2Stream; headers: IncomingHttpHeaders }>
    const lost = fail('The link was lost.', 'disconnected')
    return new Promise<Opened>((resolve) => {
      if (session.destroyed || session.closed) return resolve(lost)
      const stream = session.request({ ':method': 'POST', ...headers })
      // A stream that fails also closes.
      stream.on('error', () => {}).once('close', () => resolve(lost))
      stream.once('response', (answer) => {
        if (answer[':status'] === 200) return resolve({ ok: true, value: { stream, headers: answer } })
        resolve(fail(oneLine(textIn(answer.problem), PROBLEM_CHARS), 'failed'))
        stream.destroy()
      })
    })
  }

  return {
    closed,
    connections: () => connections,

    async connect(kind, expectations) {
      const opened = await open({ ':path': ROUTES.contract, kind })
      if (!opened.ok) return opened
      const { stream, headers } = opened.value
      if (stream.destroyed) return fail('The link was lost.', 'disconnected')
      connections++
      stream.once('close', () => connections--)
      const client = clientOnStream(stream, expectations)
      const version = oneLine(String(headers.version), 40)
      return { ok: true, value: { client, version, isOutdated: headers.outdated === 'true' } }
    },

    async dial(authority) {
      const opened = await open({ ':method': 'CONNECT', ':authority': authority })
      return opened.ok ? { ok: true, value: opened.value.stream } : opened
    },

    async run(invocation) {
      const opened = await open({ ':path': ROUTES.subcommand, invocation: toHeader(invocation) })
      if (!opened.ok) return opened
      const { stream } = opened.value
      const ended: RelayedCommand['ended'] = new Promise((resolve) => {
        stream.once('trailers', ({ code, stderr }) =>
          resolve({ code: /^[0-2]$/.test(String(code)) ? Number(code) : 1, stderr: textIn(stderr) }),
        )
        stream.once('close', () => resolve({ code: 1, stderr: 'signalbox: The link was lost before the end.\n' }))
      })
      return { ok: true, value: { stream, ended } }
    },

    async locate(paths) {
      const opened = await open({ ':path': ROUTES.locate, paths: toHeader(paths) })
      if (!opened.ok) return opened
      opened.value.stream.destroy()
      return { ok: true, value: textIn(opened.value.headers.path) }
    },

    close() {
      isWanted = false
      link.destroy()
    },
  }
}

async function signInAndSetUp(settings: HostSettings, options: TunnelOptions): Promise<Result<Tunnel, Trouble>> {
  const { bundle, credentials, onPrompts, onProgress, silenceMs = SILENCE_MS } = options
  const build = await hostBuildOf(bundle)
  const started = await startCarrier(settings, options.env)
  if (!started.ok) return started
  const carrier = started.value

  let isAsking = false
  const stalled = new AbortController()
  const stall = setTimeout(() => (isAsking ? stall.refresh() : stalled.abort()), STALL_MS)
  const unfollow =
    onPrompts &&
    credentials.follow((prompts) => {
      isAsking = prompts.length > 0
      stall.refresh()
      onPrompts(prompts)
    })
  const signal = AbortSignal.any([options.signal, stalled.signal])
  const listener = addAbortListener(signal, carrier.end)

  const ready = await startGateway(talkToShell(carrier), build, {
    ...options,
    signal,
    onProgress(progress) {
      stall.refresh()
      onProgress(progress)
    },
  }).catch(async () =>
    fail(
      stalled.signal.aborted ? passing(`It did not answer in ${STALL_MS / 1000} seconds.`) : await carrier.explain(),
    ),
  )
  listener[Symbol.dispose]()
  unfollow?.()
  onPrompts?.([])
  clearTimeout(stall)
  if (ready.ok) return ok(tunnelOver(carrier, silenceMs))
  carrier.end()
  return ready
}

/** Reaches the other machine, and sets it up if need be. `signal` gives up on that, and does not close the tunnel. */
export function openTunnel(settings: HostSettings, options: TunnelOptions): Promise<Result<Tunnel, Trouble>> {
  if (!settings.ssh) return signInAndSetUp(settings, options)
  return options.credentials.withAskpass((asking) =>
    signInAndSetUp(settings, { ...options, env: { ...options.env, ...asking } }),
  )
}
