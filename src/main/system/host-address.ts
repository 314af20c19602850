// Where a host listens. The address and a token are in a file that only the user can read. The token matters on
// Windows, where any user can open a named pipe.

import { randomBytes } from 'node:crypto'
import { mkdtemp, readFile, rm, rmdir } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { writeAtomically } from './files/text-file.ts'

/** A socket's path must fit in 104 bytes on macOS, and 108 on Linux. */
const MAX_SOCKET_PATH = 100
const SOCKET_NAME = 'host.sock'

const hostAddress = z.object({ address: z.string(), token: z.string(), pid: z.int() })
export type HostAddress = z.infer<typeof hostAddress>

const addressFile = (data: string) => join(data, 'host.json')

export async function readHostAddress(data: string): Promise<HostAddress | undefined> {
  const text = await readFile(addressFile(data), 'utf8').catch(() => '')
  return hostAddress.safeParse(parseJson(text)).data
}

async function chooseSocket(data: string): Promise<string> {
  if (process.platform === 'win32') return `\\\\.\\pipe\\signalbox-${randomBytes(16).toString('hex')}`
  const fits = (path: string) => Buffer.byteLength(path) <= MAX_SOCKET_PATH
  if (fits(join(data, SOCKET_NAME))) return join(data, SOCKET_NAME)
  const base = fits(join(tmpdir(), 'signalbox-XXXXXX', SOCKET_NAME)) ? tmpdir() : '/tmp'
  return join(await mkdtemp(join(base, 'signalbox-')), SOCKET_NAME)
}

export async function removeSocket(data: string, address: string): Promise<void> {
  if (!address.endsWith(SOCKET_NAME)) return
  await rm(address, { force: true })
  if (dirname(address) !== data) await rmdir(dirname(address)).catch(() => {})
}

/** Also clears away what a host that was killed has left. Only the holder of the data folder's lock may call it. */
export async function makeHostAddress(data: string): Promise<HostAddress> {
  const previous = await readHostAddress(data)
  if (previous) await removeSocket(data, previous.address)
  await removeSocket(data, join(data, SOCKET_NAME))
  return { address: await chooseSocket(data), token: randomBytes(24).toString('hex'), pid: process.pid }
}

export const publishHostAddress = (data: string, address: HostAddress): Promise<void> =>
  writeAtomically(addressFile(data), JSON.stringify(address))

export const withdrawHostAddress = (data: string): Promise<void> => rm(addressFile(data), { force: true })
