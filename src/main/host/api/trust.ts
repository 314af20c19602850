import { ok } from '#core/result.ts'
import { findFolder } from '../../system/files/folder.ts'
import type { Handlers } from './handlers.ts'
import type { Services } from './services.ts'

export function trustHandlers({ trust, paths }: Pick<Services, 'trust' | 'paths'>) {
  return {
    async untrustedFiles({ folder, agents }) {
      const found = await findFolder(folder, paths.home)
      return found.ok ? ok(await trust.untrustedFiles(found.value, agents)) : found
    },

    async trustFolder({ folder, agents }) {
      const found = await findFolder(folder, paths.home)
      if (!found.ok) return found
      await trust.grant(found.value, agents)
      return ok()
    },
  } satisfies Partial<Handlers>
}
