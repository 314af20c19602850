import { MAX_LINE_BYTES } from '#core/log.ts'
import { fail, ok, type Result } from '#core/result.ts'
import { MAX_IMAGES } from '#core/session/images.ts'

/** Room for the protocol's own fields around a prompt. */
const ENVELOPE_BYTES = 4096

/** Refuses a message that is too large to send. */
export function checkPrompt(text = '', images: string[] = []): Result<void> {
  if (images.length > MAX_IMAGES) return fail(`A message can hold ${MAX_IMAGES} images. Send the rest in another.`)
  if (Buffer.byteLength(JSON.stringify([text, images])) + ENVELOPE_BYTES <= MAX_LINE_BYTES) return ok()
  return fail(`A message can hold ${MAX_LINE_BYTES / 1024 / 1024} MB. Save this as a file, and name the file instead.`)
}
