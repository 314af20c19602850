import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { MODES } from '#core/policy/request.ts'
import manifest from '../../../package.json' with { type: 'json' }
import { workstreamCall } from './workstream-calls.ts'

/** What the window should show. With nothing set, the session that was last viewed. */
export const openRequest = z.strictObject({
  type: z.literal('open'),
  session: z.string().optional(),
  /** Without addons. */
  safeMode: z.boolean().optional(),
  start: z
    .strictObject({
      folder: z.string(),
      agent: z.string(),
      mode: z.enum(MODES).optional(),
      prompt: z.string().optional(),
      trust: z.boolean().optional(),
    })
    .optional(),
})
export type OpenRequest = z.infer<typeof openRequest>

/** The paths are absolute: the owner has another working folder. */
const importRequest = z.strictObject({ type: z.literal('import'), paths: z.array(z.string().refine(isAbsolute)) })
export type ImportRequest = z.infer<typeof importRequest>

/** The answers are not validated, so both sides must be of one version. */
const workstreamsRequest = z.strictObject({
  type: z.literal('workstreams'),
  version: z.literal(manifest.version),
  call: workstreamCall,
})
export type WorkstreamsRequest = z.infer<typeof workstreamsRequest>

/** What another Signalbox process can ask of the owner. */
export const ownerRequest = z.discriminatedUnion('type', [openRequest, importRequest, workstreamsRequest])
export type OwnerRequest = z.infer<typeof ownerRequest>

export const ownerReply = z.union([
  z.object({ ok: z.literal(true), value: z.unknown().optional() }),
  z.object({ ok: z.literal(false), error: z.string() }),
])
