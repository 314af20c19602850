import { z } from 'zod'
import { MAX_LINE_BYTES } from '../log.ts'
import { IMAGE_TYPES, MAX_IMAGE_BYTES } from '../session/images.ts'
import type { AgentCommand } from '../session/live.ts'
import { id, takes } from './operation.ts'

/** Room for what a `data:` URL has before its data. */
const PREFIX_CHARS = 32

const image = z
  .string()
  .max(Math.ceil(MAX_IMAGE_BYTES / 3) * 4 + PREFIX_CHARS)
  .refine((url) => IMAGE_TYPES.some((type) => url.startsWith(`data:${type};base64,`)))
export const images = z.array(image)

const attached = z.strictObject({ images, pastes: z.array(z.string().max(MAX_LINE_BYTES)) })
/** What a draft holds beside its text. */
export type Attached = z.infer<typeof attached>

export const composerOperations = {
  /** As the agent last listed them in the session's folder. */
  listCommands: takes({ session: id }).gives<AgentCommand[]>(),
  /** Sends a queued message into the running turn. */
  steerPrompt: takes({ session: id, prompt: id }).gives(),
  stopTask: takes({ session: id, task: z.string().max(1000) }).gives(),
  setEffort: takes({ session: id, effort: id.nullable() }).gives(),
  loadAttached: takes({ session: id }).gives<Attached>(),
  saveAttached: takes({ session: id, attached }).gives(),
}
