import { z } from 'zod'
import { MAX_LINE_BYTES } from '../log.ts'
import { type EarlierPrompt, isSendableImage } from '../session/earlier-prompt.ts'
import type { AgentCommand } from '../session/live.ts'
import { id, itemId, takes } from './operation.ts'

export const images = z.array(z.string().refine(isSendableImage, 'not an image that a model takes'))

const attached = z.strictObject({ images, pastes: z.array(z.string().max(MAX_LINE_BYTES)) })
/** What a draft holds beside its text. */
export type Attached = z.infer<typeof attached>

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
