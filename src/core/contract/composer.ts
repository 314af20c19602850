import { z } from 'zod'
import { MAX_LINE_BYTES } from '../log.ts'
import type { EarlierPrompt } from '../session/earlier-prompt.ts'
import { MAX_IMAGES } from '../session/images.ts'
import type { AgentCommand } from '../session/live.ts'
import { id, images, itemId, path, takes } from './operation.ts'

/** A draft can hold more than a message: each prompt that is rewound or taken out of the queue brings its own back. */
const MAX_DRAFT_IMAGES = 10 * MAX_IMAGES
/** Each is one press of a key, so nobody comes near this. */
const MAX_DRAFT_PASTES = 1000

const fitInOneMessage = (pastes: string[]) => pastes.reduce((sum, { length }) => sum + length, 0) <= MAX_LINE_BYTES

const attached = z.strictObject({
  images: images.max(MAX_DRAFT_IMAGES, `a draft keeps ${MAX_DRAFT_IMAGES} images, so remove some`),
  pastes: z
    .array(z.string())
    .max(MAX_DRAFT_PASTES, `a draft keeps ${MAX_DRAFT_PASTES} pastes, so remove some`)
    .refine(fitInOneMessage, 'they are longer than a message can be, so remove some'),
})
/** What a draft holds beside its text. */
export type Attached = z.infer<typeof attached>

/** Another connection has saved a part of a session's draft. */
export type DraftChange = { session: string } & (
  | { part: 'text'; text: string }
  | { part: 'attached'; attached: Attached }
)

export const composerOperations = {
  /** The newest prompt before an item, or of all. */
  earlierPrompt: takes({ session: id, before: itemId.nullable() }).gives<EarlierPrompt | null>(),
  /** As the agent last listed them in that folder. */
  listCommands: takes({ agent: id, folder: path }).gives<AgentCommand[]>(),
  /** Sends a queued message into the running turn. */
  steerPrompt: takes({ session: id, prompt: id }).gives(),
  stopTask: takes({ session: id, task: z.string().max(1000) }).gives(),
  setEffort: takes({ session: id, effort: id.nullable() }).gives(),
  /** The user is typing to this session, so an agent that was put away should start again. */
  expectPrompt: takes({ session: id }).gives(),
  loadAttached: takes({ session: id }).gives<Attached>(),
  saveAttached: takes({ session: id, attached }).gives(),
}
