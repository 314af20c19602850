import { z } from 'zod'

// People type "Dark" as readily as "dark", in values and in keys.

export function anyCaseEnum<const Values extends readonly [string, ...string[]]>(values: Values) {
  return z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), z.enum(values))
}

/** A strict object whose keys may be written in any case, and where `null` means that a key is not set. */
export function anyCaseObject<Shape extends z.ZodRawShape>(shape: Shape) {
  const spellings = new Map(Object.keys(shape).map((key) => [key.toLowerCase(), key]))
  return z.preprocess((value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
    const set = Object.entries(value).filter(([, field]) => field !== null)
    return Object.fromEntries(set.map(([key, field]) => [spellings.get(key.toLowerCase()) ?? key, field]))
  }, z.strictObject(shape))
}
