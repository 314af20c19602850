import { ok, type Result } from '#core/result.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { Trust } from '../projects/trust/trust.ts'

interface TrustRequest {
  folder: string
  agents: string[]
}

/** For the window and the subcommands, which name a folder as a person typed it. */
export function trustCalls(trust: Trust, home: string) {
  return {
    async untrustedFiles({ folder, agents }: TrustRequest): Promise<Result<string[]>> {
      const found = await findFolder(folder, home)
      return found.ok ? ok(await trust.untrustedFiles(found.value, agents)) : found
    },

    async trustFolder({ folder, agents }: TrustRequest): Promise<Result<void>> {
      const found = await findFolder(folder, home)
      return found.ok ? ok(await trust.grant(found.value, agents)) : found
    },
  }
}
