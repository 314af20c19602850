import { join } from 'node:path'
import { z } from 'zod'

/** Carries the set-up to the agent's process: its stdin is logged, and anyone can read its command line. */
export const SETUP_VARIABLE = 'SIGNALBOX_BUILDER_SETUP'

export const setup = z.object({
  address: z.string(),
  key: z.string().optional(),
  model: z.string().optional(),
  contextTokens: z.number(),
  /** The folder that holds each conversation. */
  conversations: z.string(),
})
export type Setup = z.infer<typeof setup>

export const conversationFile = (folder: string, id: string) => join(folder, `${encodeURIComponent(id)}.json`)
