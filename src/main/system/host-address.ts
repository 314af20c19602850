// Where a host listens. The address and a token are in a file that only the user can read. The token matters on
// Windows, where any user can open a named pipe.

import { readFile } from 'node:fs/promises'
import { isRecord, parseJson } from '#core/json.ts'
import { hostAddressFile } from './paths.ts'

export interface HostAddress {
  address: string
  token: string
  pid: number
  /** A gateway goes by these to tell whether the host is of its own build. */
  version?: string
  program?: string
}

const textOf = (value: unknown) => (typeof value === 'string' ? value : undefined)

/** Every subcommand reads this, and loading zod would take longer than all else that most of them do. */
export async function readHostAddress(data: string): Promise<HostAddress | undefined> {
  const found = parseJson(await readFile(hostAddressFile(data), 'utf8').catch(() => ''))
  if (!isRecord(found)) return undefined
  const { address, token, pid } = found
  if (typeof address !== 'string' || typeof token !== 'string' || typeof pid !== 'number') return undefined
  return { address, token, pid, version: textOf(found.version), program: textOf(found.program) }
}
