import { connect } from 'node:net'
import { setTimeout as delay } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { addressesIn } from '#core/session/preview.ts'

/** Soon enough that a preview seems to come with the server. */
const LOOK_MS = 150
/** A server that has named no address by now is unlikely to, so its output is read less often. */
const EAGER_LOOKS = 200
const SLOW_LOOK_MS = 2000
const CONNECT_DEADLINE_MS = 1000
/** A server names one or two. More is some other kind of output. */
const MAX_ADDRESSES = 4
/** Programs name the database or queue that they connect to, and it does take a connection. */
const SERVICE_PORTS = new Set(['1433', '3306', '5432', '5672', '6379', '27017'])

const SERVING_WORD = /(?<![\w:-])(dev(?!\/)|start|serve|server|runserver|preview|vite)(?![\w:-])/
const ENDING_WORD = /(?<![\w-])(migrate|tests?|jest|vitest|pytest)(?![\w-])/

/** Models also start servers with a `shell` action. Such a command is taken for one once it listens. */
export const mayServe = (command: string): boolean =>
  command.split(/[;&|\n]/).some((part) => SERVING_WORD.test(part) && !ENDING_WORD.test(part))

function answers(url: string): Promise<boolean> {
  const { hostname, port } = new URL(url)
  const socket = connect({ host: hostname, port: Number(port || 80), timeout: CONNECT_DEADLINE_MS })
  return new Promise<boolean>((resolve) => {
    socket.once('connect', () => resolve(true))
    socket.on('error', () => resolve(false))
    socket.once('timeout', () => resolve(false))
  }).finally(() => socket.destroy())
}

export const ownAddresses = (output: string): string[] =>
  addressesIn(stripVTControlCharacters(output))
    .filter((url) => !SERVICE_PORTS.has(new URL(url).port))
    .slice(0, MAX_ADDRESSES)

/** The first loopback address in a server's output that takes a connection. Many name it before they listen. */
export async function findAddress(
  output: () => string,
  isRunning: () => boolean,
  isOwnPort: (port: number) => boolean,
): Promise<string | undefined> {
  for (let looks = 0; isRunning(); looks++) {
    for (const url of ownAddresses(output())) {
      if (isOwnPort(Number(new URL(url).port)) && (await answers(url)) && isRunning()) return url
    }
    await delay(looks < EAGER_LOOKS ? LOOK_MS : SLOW_LOOK_MS, undefined, { ref: false })
  }
  return undefined
}
