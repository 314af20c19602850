// Where a host listens. The address and a token are in a file that only the user can read. The token matters on
// Windows, where any user can open a named pipe.

import { randomBytes } from 'node:crypto'
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import { parseJson } from '#core/json.ts'
import { writeAtomically } from './files/text-file.ts'
import { hostAddressFile } from './paths.ts'
import { createSocketAddress, fitsInSocketAddress, isCreatedSocket, removeSocketAddress } from './socket-address.ts'
import { VERSION } from './version.ts'

const hostAddress = z.object({
  address: z.string(),
  token: z.string(),
  pid: z.int(),
  /** A gateway goes by these to tell whether the host is of its own build. */
  version: z.string().optional(),
  program: z.string().optional(),
})
export type HostAddress = z.infer<typeof hostAddress>

const usualSocket = (data: string) => join(data, 'host.sock')

export async function readHostAddress(data: string): Promise<HostAddress | undefined> {
  const text = await readFile(hostAddressFile(data), 'utf8').catch(() => '')
  return hostAddress.safeParse(parseJson(text)).data
}

async function chooseSocket(data: string): Promise<string> {
  const canBeUsual = process.platform !== 'win32' && fitsInSocketAddress(usualSocket(data))
  return canBeUsual ? usualSocket(data) : createSocketAddress()
}

export async function removeSocket(data: string, address: string): Promise<void> {
  if (address === usualSocket(data)) await rm(address, { force: true })
  else if (isCreatedSocket(address)) await removeSocketAddress(address)
}

/** Also clears away what a host that was killed has left. Only the holder of the data folder's lock may call it. */
export async function makeHostAddress(data: string): Promise<HostAddress> {
  const previous = await readHostAddress(data)
  if (previous) await removeSocket(data, previous.address)
  await removeSocket(data, usualSocket(data))
  const token = randomBytes(24).toString('hex')
  return { address: await chooseSocket(data), token, pid: process.pid, version: VERSION, program: process.argv[1] }
}

export const publishHostAddress = (data: string, address: HostAddress): Promise<void> =>
  writeAtomically(hostAddressFile(data), JSON.stringify(address))

export const withdrawHostAddress = (data: string): Promise<void> => rm(hostAddressFile(data), { force: true })
