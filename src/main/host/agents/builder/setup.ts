import { join } from 'node:path'
import { z } from 'zod'

/** Carries the set-up to the agent's process: its stdin is logged, and anyone can read its command line. */
export const SETUP_VARIABLE = 'SIGNALBOX_BUILDER_SETUP'

export const setup = z.object({
  address: z.string(),
  key: z.string().optional(),
  /** The file that `NODE_EXTRA_CA_CERTS` names. An installed app's runtime ignores the variable itself. */
  certificates: z.string().optional(),
  model: z.string().optional(),
  contextTokens: z.number(),
  /** The folder that holds each conversation. */
  conversations: z.string(),
})
export type Setup = z.infer<typeof setup>

export const conversationFile = (folder: string, id: string) => join(folder, `${encodeURIComponent(id)}.json`)
