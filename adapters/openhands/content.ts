import { z } from 'zod'
import { textParts } from '#core/transcript/content.ts'
import type { ContentPart } from '#core/transcript/tools.ts'
import { listOf } from '../lenient.ts'

const part = z.union([
  z.object({ text: z.string() }).transform(({ text }) => textParts(text)),
  z
    .object({ image_urls: z.array(z.string()) })
    .transform(({ image_urls }): ContentPart[] => [{ type: 'image', image_urls }]),
  z.object({ type: z.literal('text'), text: z.null().optional() }).transform(() => []),
  z.string().transform(textParts),
  z.looseObject({}).transform((unknown) => textParts(JSON.stringify(unknown))),
])

/** A list of parts today, and a plain string in older releases. A part of an unknown type is shown as its JSON. */
export const content = z
  .union([z.string().transform(textParts), listOf(part).transform((parts) => parts.flat())])
  .catch([])

export function imagePart(base64: string, mimeType = 'image/png'): ContentPart {
  return { type: 'image', image_urls: [base64.startsWith('data:') ? base64 : `data:${mimeType};base64,${base64}`] }
}
