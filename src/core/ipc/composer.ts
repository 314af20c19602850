import { z } from 'zod'
import { MAX_LINE_BYTES } from '../log.ts'
import { IMAGE_TYPES, MAX_IMAGE_BYTES } from '../session/images.ts'
import type { AgentCommand } from '../session/live.ts'
import type { MessageItem } from '../transcript/item.ts'
import { id, itemId, takes } from './operation.ts'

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

/** A message of the transcript as it goes back into the composer. */
export interface EarlierPrompt {
  id: string
  text: string
  images: string[]
}

/** An imported message can hold images that could not be sent again. */
export const asEarlierPrompt = ({ id, text, attachments = [] }: MessageItem): EarlierPrompt => ({
  id,
  text,
  images: attachments.map(({ url }) => url).filter((url) => image.safeParse(url).success),
})

export const composerOperations = {
  /** The newest prompt before an item, or of all. */
  earlierPrompt: takes({ session: id, before: itemId.nullable() }).gives<EarlierPrompt | null>(),
  /** As the agent last listed them in the session's folder. */
  listCommands: takes({ session: id }).gives<AgentCommand[]>(),
  /** Sends a queued message into the running turn. */
  steerPrompt: takes({ session: id, prompt: id }).gives(),
  stopTask: takes({ session: id, task: z.string().max(1000) }).gives(),
  setEffort: takes({ session: id, effort: id.nullable() }).gives(),
  loadAttached: takes({ session: id }).gives<Attached>(),
  saveAttached: takes({ session: id, attached }).gives(),
}
