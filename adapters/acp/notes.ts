import { z } from 'zod'
import { maybeNumber, maybeText } from '../lenient.ts'

const note = z.object({
  /** On a denial: why, for the follow-up prompt that is now due. */
  reason: maybeText,
  /** On a resume: what the conversation had cost before it. */
  spentUsd: maybeNumber,
})

/** What the driver knows and the parser needs. It rides in `_meta`, which agents ignore, and so reaches the log. */
type Note = z.infer<typeof note>

const carrier = z.object({ _meta: z.object({ signalbox: note }) })

export function noting(signalbox: Note) {
  return { _meta: { signalbox } }
}

export function noteIn(body: unknown): Note {
  return carrier.safeParse(body).data?._meta.signalbox ?? {}
}
