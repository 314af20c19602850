import { z } from 'zod'
import type { AddonInfo } from '../addons/addon.ts'
import { agentType } from '../settings.ts'
import { path, takes } from './operation.ts'

const addon = z.string().min(1).max(255)
const target = z.union([z.strictObject({ type: agentType }), z.strictObject({ command: z.string().min(1).max(4096) })])

export const addonOperations = {
  /** What installing a folder would add, and the version that it would replace. It changes nothing. */
  inspectAddon: takes({ folder: path }).gives<{ addon: AddonInfo; replaces?: AddonInfo }>(),
  /** Where the examples that come with Signalbox are. */
  examplesFolder: takes({}).gives<string>(),
  installAddon: takes({ folder: path, link: z.boolean(), target: target.optional() }).gives<AddonInfo>(),
  assignAddon: takes({ addon, target }).gives(),
  enableAddon: takes({ addon, enabled: z.boolean() }).gives(),
  removeAddon: takes({ addon }).gives(),
  /** The user has seen the notice about a dropped-in addon. */
  acknowledgeAddon: takes({ addon }).gives(),
}
