import { z } from 'zod'
import { MAX_LINE_BYTES } from '../log.ts'
import { MODES } from '../policy/request.ts'
import { isSendableImage } from '../session/earlier-prompt.ts'

export interface Operation<Input, Reply> {
  input: z.ZodType<Input>
  /** Never set: it only carries the type. */
  reply?: Reply
}

/** Declares an operation, as in `takes({ session: id }).gives<string>()`. */
export function takes<Shape extends z.ZodRawShape>(shape: Shape) {
  const input = z.strictObject(shape)
  return { gives: <Reply = void>(): Operation<z.output<typeof input>, Reply> => ({ input }) }
}

export const id = z.string().regex(/^[\w.:-]{1,128}$/)

/** No system takes a longer one. */
export const path = z.string().min(1).max(4096)

export const label = z.string().max(1000)

/** Git decides which names are valid. */
export const branchName = z.string().min(1).max(1000)

export const commit = z.string().regex(/^[\da-f]{40,64}$/)

export const images = z.array(z.string().refine(isSendableImage, 'not an image that a model takes'))

export const itemId = z.string().regex(/^\d{1,15}\.\d{1,9}$/)

/** What every new session is given, in the checkout or in a worktree. */
export const newSession = {
  agent: id,
  /** Without it, the one that the project has for this agent. */
  account: label.optional(),
  folder: path,
  mode: z.enum(MODES).optional(),
  model: label.optional(),
  effort: id.optional(),
  prompt: z.string().max(MAX_LINE_BYTES).optional(),
  images: images.optional(),
}
