import { z } from 'zod'
import { anyCaseObject, PLAINLY, text } from './fields.ts'

export const BUILDER = 'builder'
export const KEY_VARIABLE = 'SIGNALBOX_BUILDER_KEY'
/** What most models that can write code take in. */
export const DEFAULT_CONTEXT_TOKENS = 32_768
/** Below this, the instructions leave no room for files. */
export const MIN_CONTEXT_TOKENS = 2048
export const MAX_CONTEXT_TOKENS = 2_000_000

/** A key of settings that is left blank is not set. */
const blankable = text
  .trim()
  .max(2000)
  .transform((value) => value || undefined)

export const builderSettings = anyCaseObject({
  address: blankable.optional(),
  model: blankable.optional(),
  /** How much the model takes in, its answer included. */
  contextTokens: z.coerce.number(PLAINLY).int().min(MIN_CONTEXT_TOKENS).max(MAX_CONTEXT_TOKENS).optional(),
})
export type BuilderSettings = z.infer<typeof builderSettings>
