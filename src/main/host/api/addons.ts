import { join } from 'node:path'
import type { ParserTarget } from '#core/addons/addon.ts'
import { ok } from '#core/result.ts'
import type { Services } from '../services.ts'

export function addonHandlers({ addons, bundle }: Pick<Services, 'addons' | 'bundle'>) {
  return {
    examplesFolder: () => ok(join(bundle.resources, 'addons')),
    inspectAddon: ({ folder }: { folder: string }) => addons.inspect(folder),
    installAddon: ({ folder, link, target }: { folder: string; link: boolean; target?: ParserTarget }) =>
      addons.install(folder, link, target),
    assignAddon: ({ addon, target }: { addon: string; target: ParserTarget }) => addons.assign(addon, target),
    enableAddon: ({ addon, enabled }: { addon: string; enabled: boolean }) => addons.enable(addon, enabled),
    removeAddon: ({ addon }: { addon: string }) => addons.remove(addon),
    acknowledgeAddon: ({ addon }: { addon: string }) => addons.acknowledge(addon),
  }
}
