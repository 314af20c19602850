import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { lstat, mkdtemp, readdir, rm, rmdir } from 'node:fs/promises'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { posix } from 'node:path'

/** `sun_path` holds 104 bytes on macOS and 108 on Linux, the final NUL included. */
const MAX_ADDRESS_BYTES = 103
/** A folder this old in which nobody listens was left by a crash. A younger one may be about to be used. */
const STALE_AFTER_MS = 10 * 60_000

const FOLDER_PREFIX = 'signalbox-relay-'
const SOCKET_NAME = 'socket'
const PIPE_PREFIX = '\\\\.\\pipe\\'

let swept = false

export const fitsInSocketAddress = (path: string): boolean => Buffer.byteLength(path) <= MAX_ADDRESS_BYTES

/** Whether this is a socket that `createSocketAddress` made, and so one that may be removed. */
export const isCreatedSocket = (address: string): boolean =>
  posix.basename(address) === SOCKET_NAME && posix.basename(posix.dirname(address)).startsWith(FOLDER_PREFIX)

/** A fresh place to listen: a socket in a folder that only this user can enter, or a named pipe. */
export async function createSocketAddress(platform = process.platform): Promise<string> {
  if (platform === 'win32') return `${PIPE_PREFIX}${FOLDER_PREFIX}${randomUUID()}`
  const folder = await makeFolder(tmpdir()).catch(() => makeFolder('/tmp'))
  if (!swept) void removeStaleAddresses(posix.dirname(folder))
  swept = true
  return posix.join(folder, SOCKET_NAME)
}

/** Connections that are open stay open. Never rejects. */
export async function removeSocketAddress(address: string): Promise<void> {
  if (address.startsWith(PIPE_PREFIX)) return
  await rm(address, { force: true })
    .then(() => rmdir(posix.dirname(address)))
    .catch(() => {})
}

export async function removeStaleAddresses(parent: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    if (!name.startsWith(FOLDER_PREFIX)) continue
    const stats = await lstat(posix.join(parent, name)).catch(() => undefined)
    if (!stats?.isDirectory() || stats.uid !== process.getuid?.()) continue
    const address = posix.join(parent, name, SOCKET_NAME)
    const isOld = Date.now() - stats.mtimeMs > STALE_AFTER_MS
    if (isOld && !(await isListening(address))) await removeSocketAddress(address)
  }
}

async function isListening(address: string): Promise<boolean> {
  const socket = connect(address)
  try {
    await once(socket, 'connect')
    return true
  } catch {
    return false
  } finally {
    socket.destroy()
  }
}

async function makeFolder(parent: string): Promise<string> {
  const prefix = posix.resolve(parent, FOLDER_PREFIX)
  if (!fitsInSocketAddress(`${prefix}XXXXXX/${SOCKET_NAME}`)) {
    throw new Error(`${parent} is too long a path for a socket`)
  }
  return mkdtemp(prefix)
}
