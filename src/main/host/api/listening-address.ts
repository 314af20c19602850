import { randomBytes } from 'node:crypto'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeAtomically } from '../../system/files/text-file.ts'
import { type HostAddress, readHostAddress } from '../../system/host-address.ts'
import { hostAddressFile } from '../../system/paths.ts'
import {
  createSocketAddress,
  fitsInSocketAddress,
  isCreatedSocket,
  removeSocketAddress,
} from '../../system/socket-address.ts'
import { VERSION } from '../../system/version.ts'

const usualSocket = (data: string) => join(data, 'host.sock')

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
