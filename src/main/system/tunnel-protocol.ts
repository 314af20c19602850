// A tunnel is HTTP/2 over the stdio of ssh or a command. That gives many streams, each with its own flow control, and
// only the client's end can open one. The far end is the gateway.

import type { Http2Session, Settings } from 'node:http2'
import { Duplex, type Readable, type Writable } from 'node:stream'

/** What the gateway serves. CONNECT, which has no path, gives a TCP connection from that machine. */
export const ROUTES = {
  /** A connection to the host, already greeted. The header `kind` says for whom. */
  contract: '/contract',
  /** Runs the subcommand in the header `invocation`. Its exit code and stderr are in the trailers. */
  subcommand: '/subcommand',
  /** Which of the paths in the header `paths` is the first that exists. */
  locate: '/locate',
} as const

/** A page of a transcript must cross in one round trip. It is also the most that a stream which is not read holds. */
const WINDOW_BYTES = 8 * 1024 * 1024

export const SESSION_OPTIONS = {
  settings: { enablePush: false, initialWindowSize: WINDOW_BYTES } satisfies Settings,
  /** In megabytes. Messages with images wait here whole. */
  maxSessionMemory: 1024,
  /** Behind a long upload, many wait for their answers. */
  maxOutstandingPings: 10_000,
}

/** How often each end shows that it is there. */
const PING_MS = 5000
/** A link that has carried nothing for this long is dead, though it may never close. */
export const SILENCE_MS = 20_000

/** A header takes only ASCII. */
export const toHeader = (value: unknown): string => Buffer.from(JSON.stringify(value)).toString('base64')
export const fromHeader = (header: unknown): string => Buffer.from(String(header), 'base64').toString()

/** Two pipes as one stream, which ends when either does, or when nothing has come for `silenceMs`. */
export function joinPipes(input: Readable, output: Writable, silenceMs: number): Duplex {
  const joined = new Duplex({
    read: () => input.resume(),
    write: (chunk, _, done) => output.write(chunk, done),
    writev: (parts, done) => output.write(Buffer.concat(parts.map(({ chunk }) => chunk)), done),
  })
  const end = () => joined.destroy()
  let isHeard = false
  // Timers run before reads, so after a long task of this process the pipe is given one more look.
  const silence = setTimeout(() => {
    isHeard = false
    setImmediate(() => isHeard || end())
  }, silenceMs)
  input.on('data', (chunk) => {
    if (joined.destroyed) return
    isHeard = true
    silence.refresh()
    if (!joined.push(chunk)) input.pause()
  })
  input.on('end', end).on('close', end).on('error', end)
  output.on('error', end)
  joined.on('error', end).once('close', () => clearTimeout(silence))
  return joined
}

/** Widens the window that all of a session's streams share, and pings until it closes. */
export function keepAlive(session: Http2Session, silenceMs = SILENCE_MS): void {
  session.setLocalWindowSize(4 * WINDOW_BYTES)
  const timer = setInterval(() => session.destroyed || session.ping(() => {}), Math.min(PING_MS, silenceMs / 4))
  session.once('close', () => clearInterval(timer))
}
