import { z } from 'zod'

// An agent's output changes with every release. An invalid field or element is dropped, and its message is kept.

export function maybe<Schema extends z.ZodType>(schema: Schema) {
  return schema.optional().catch(undefined)
}

/** The elements that fit; anything but an array is an empty list. */
export function listOf<Schema extends z.ZodType>(schema: Schema) {
  return z
    .array(maybe(schema))
    .catch([])
    .transform((elements) => elements.flatMap((element) => (element === undefined ? [] : [element])))
}

export const maybeText = maybe(z.string())
export const maybeNumber = maybe(z.number())
export const maybeFlag = maybe(z.boolean())
export const amount = z.number().nonnegative().catch(0)
export const anything = z.unknown().optional()

/** Up to the year 2106. A later one is in another unit, or no time at all. */
export const epochSeconds = z
  .number()
  .positive()
  .max(2 ** 32)
