import { execFile } from 'node:child_process'
import { open, readdir, readFile, readlink } from 'node:fs/promises'
import { promisify } from 'node:util'
import { windowsTool } from './process-list.ts'

/** `lsof` can hang on a network drive that has gone. */
const LISTING_DEADLINE_MS = 5000
const MAX_LISTING_BYTES = 64 * 1024 * 1024

/** Linux gives a page of whole rows at each read, so a read with less than this has reached the end. */
const FULL_READ_BYTES = 3500
const LISTEN_STATE = '0A'
/** As /proc writes them: 0.0.0.0, 127.0.0.1, `::`, `::1`, and 127.0.0.1 as an IPv6 address. */
const LOCAL_IN_PROC = /^(0+|0100007F|0{24}01000000|0{16}FFFF00000100007F)$/
const LOCAL_ADDRESS = /^(?:\*|0\.0\.0\.0|127\.0\.0\.1|\[::1?\]):(\d+)$/

/** A TCP socket that takes connections to `localhost`. */
export interface Listener {
  port: number
  /** Its inode on Linux, and elsewhere the pid of its process. `socketsOf` gives the same. */
  socket: string
  /** The name of its program, where the listing has it. */
  program?: string
}

export function parseProcNet(table: string): Listener[] {
  return table.split('\n').flatMap((row) => {
    const [, local = '', , state, , , , , , inode = ''] = row.trim().split(/\s+/)
    const [address = '', port = ''] = local.split(':')
    if (state !== LISTEN_STATE || !LOCAL_IN_PROC.test(address)) return []
    return { port: Number.parseInt(port, 16), socket: inode }
  })
}

/** Each line is one field, named by its first letter. */
export function parseLsof(listing: string): Listener[] {
  const listeners: Listener[] = []
  let socket = ''
  let program = ''
  for (const line of listing.split('\n')) {
    const value = line.slice(1)
    if (line.startsWith('p')) socket = value
    if (line.startsWith('c')) program = value
    const port = line.startsWith('n') && LOCAL_ADDRESS.exec(value)?.[1]
    if (port) listeners.push({ port: Number(port), socket, program })
  }
  return listeners
}

/** The word for the state is translated, so a listener is known by having no peer. */
export function parseNetstat(listing: string): Listener[] {
  return listing.split('\n').flatMap((row) => {
    const [protocol, local = '', peer = '', ...rest] = row.trim().split(/\s+/)
    const port = LOCAL_ADDRESS.exec(local)?.[1]
    if (protocol !== 'TCP' || !port || !peer.endsWith(':0')) return []
    return { port: Number(port), socket: rest.at(-1) ?? '' }
  })
}

/** Empty if the program fails, as `lsof` does when it finds nothing. */
function outputOf(file: string, args: string[]): Promise<string> {
  const options = { timeout: LISTING_DEADLINE_MS, maxBuffer: MAX_LISTING_BYTES, windowsHide: true }
  return promisify(execFile)(file, args, options).then(
    ({ stdout }) => stdout,
    () => '',
  )
}

const readOrEmpty = (file: string) => readFile(file, 'utf8').catch(() => '')

/** Each read of such a table walks all the kernel's slots for connections, for some milliseconds, even one that gives nothing. */
async function readSocketTable(path: string): Promise<string> {
  await using file = await open(path)
  const buffer = Buffer.alloc(4 * FULL_READ_BYTES)
  let table = ''
  for (let isFull = true; isFull; ) {
    const { bytesRead } = await file.read(buffer)
    table += buffer.toString('latin1', 0, bytesRead)
    isFull = bytesRead >= FULL_READ_BYTES
  }
  return table
}

/** On Linux: the listeners in the network that a process sees, which in a sandbox is not the machine's. */
export async function listListenersOf(pid: number | 'self'): Promise<Listener[]> {
  const usesIpv6 = !/^TCP6: inuse 0$/m.test(await readOrEmpty(`/proc/${pid}/net/sockstat6`))
  const names = usesIpv6 ? ['tcp', 'tcp6'] : ['tcp']
  const tables = await Promise.all(names.map((name) => readSocketTable(`/proc/${pid}/net/${name}`).catch(() => '')))
  return tables.flatMap(parseProcNet)
}

/** Reads the system's own table. No port is opened, and none is connected to. */
export async function listListeners(): Promise<Listener[]> {
  switch (process.platform) {
    case 'linux':
      return listListenersOf('self')
    case 'win32':
      return parseNetstat(await outputOf(windowsTool('netstat.exe'), ['-ano']))
    default:
      return parseLsof(await outputOf('/usr/sbin/lsof', ['-nP', '-iTCP', '-sTCP:LISTEN', '-Fpcn']))
  }
}

/** What `Listener.socket` is for the listeners that a process holds. */
export async function socketsOf(pid: number): Promise<string[]> {
  if (process.platform !== 'linux') return [String(pid)]
  const folder = `/proc/${pid}/fd`
  const descriptors = await readdir(folder).catch(() => [])
  const targets = await Promise.all(descriptors.map((name) => readlink(`${folder}/${name}`).catch(() => '')))
  return targets.flatMap((target) => /^socket:\[(\d+)\]$/.exec(target)?.[1] ?? [])
}

/** From its first argument, since Node names its process `MainThread`. Empty where there is no /proc. */
export async function programOf(pid: number): Promise<string> {
  const [first = ''] = (await readOrEmpty(`/proc/${pid}/cmdline`)).split(/[\0 ]/)
  return first.slice(first.lastIndexOf('/') + 1)
}
