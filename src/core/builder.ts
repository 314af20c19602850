import { z } from 'zod'
import { anyCaseObject } from './any-case.ts'

export const BUILDER = 'builder'
export const KEY_VARIABLE = 'SIGNALBOX_BUILDER_KEY'
/** What most models that can write code take in. */
export const DEFAULT_CONTEXT_TOKENS = 32_768
/** Below this, the instructions leave no room for files. */
export const MIN_CONTEXT_TOKENS = 2048
export const MAX_CONTEXT_TOKENS = 2_000_000

/** A key of settings that is left blank is not set. */
const text = z
  .string()
  .trim()
  .max(2000)
  .transform((value) => value || undefined)

export const builderSettings = anyCaseObject({
  address: text.optional(),
  model: text.optional(),
  /** How much the model takes in, its answer included. */
  contextTokens: z.coerce.number().int().min(MIN_CONTEXT_TOKENS).max(MAX_CONTEXT_TOKENS).optional(),
})
export type BuilderSettings = z.infer<typeof builderSettings>
