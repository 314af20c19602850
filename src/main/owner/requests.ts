import { z } from 'zod'
import { MODES } from '#core/policy/request.ts'

/** What the window should show. With nothing set, the session that was last viewed. */
export const openRequest = z.strictObject({
  type: z.literal('open'),
  session: z.string().optional(),
  start: z
    .strictObject({
      folder: z.string(),
      agent: z.string(),
      mode: z.enum(MODES).optional(),
      prompt: z.string().optional(),
    })
    .optional(),
})
export type OpenRequest = z.infer<typeof openRequest>

/** What another Signalbox process can ask of the owner. */
export const ownerRequest = z.discriminatedUnion('type', [openRequest])
export type OwnerRequest = z.infer<typeof ownerRequest>

export const ownerReply = z.union([
  z.object({ ok: z.literal(true), value: z.unknown().optional() }),
  z.object({ ok: z.literal(false), error: z.string() }),
])
