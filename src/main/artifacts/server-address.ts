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

function answers(url: string): Promise<boolean> {
  const { hostname, port } = new URL(url)
  const socket = connect({ host: hostname, port: Number(port || 80), timeout: CONNECT_DEADLINE_MS })
  return new Promise<boolean>((resolve) => {
    socket.once('connect', () => resolve(true))
    socket.on('error', () => resolve(false))
    socket.once('timeout', () => resolve(false))
  }).finally(() => socket.destroy())
}

/** The first loopback address in a server's output that takes a connection. Many name it before they listen. */
export async function findAddress(output: () => string, isRunning: () => boolean): Promise<string | undefined> {
  for (let looks = 0; isRunning(); looks++) {
    for (const url of addressesIn(stripVTControlCharacters(output())).slice(0, MAX_ADDRESSES)) {
      if ((await answers(url)) && isRunning()) return url
    }
    await delay(looks < EAGER_LOOKS ? LOOK_MS : SLOW_LOOK_MS, undefined, { ref: false })
  }
  return undefined
}
