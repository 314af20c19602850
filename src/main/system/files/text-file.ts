import { randomBytes } from 'node:crypto'
import { chmod, mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'
import { fail, ok, type Result } from '#core/result.ts'

/** What the byte order mark says, or else UTF-8. */
const encodingOf = (bytes: Uint8Array) => getBOMEncoding(bytes) ?? 'utf-8'

/** Decodes what is only shown, such as an agent’s log. A bad byte spoils its own character only. */
export const decodeLeniently = (bytes: Uint8Array): string => new TextDecoder(encodingOf(bytes)).decode(bytes)

/** Decodes a file that the user edits, or says why it cannot be. Text with a spoiled character must never be saved. */
export function decodeText(bytes: Uint8Array): Result<string> {
  const encoding = encodingOf(bytes)
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes)
    return text.includes('\0') ? fail('it holds zero bytes; save it as UTF-8 text') : ok(text)
  } catch {
    const [before = ''] = decodeLeniently(bytes).split('\uFFFD', 1)
    return fail(`line ${before.split(/\r\n?|\n/).length} is not valid ${encoding.toUpperCase()}; save it as UTF-8`)
  }
}

/** Returns the function that turns each chunk of a stream into UTF-8, for a stream that starts with these bytes. */
export function utf8Converter(start: Uint8Array): (chunk: Buffer) => Buffer {
  const encoding = encodingOf(start)
  const decoder = new TextDecoder(encoding)
  return encoding === 'utf-8' ? (chunk) => chunk : (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }))
}

/** Encodes a text as the original file was encoded, with its byte order mark. */
export function encodeLike(original: Uint8Array, edited: string): Uint8Array {
  const marked = getBOMEncoding(original)
  if (marked === null) return Buffer.from(edited)
  const bytes = Buffer.from(`\uFEFF${edited}`, marked === 'utf-8' ? 'utf8' : 'utf16le')
  return marked === 'utf-16be' ? bytes.swap16() : bytes
}

/**
 * Replaces a file whole or not at all. A link, as dotfile managers make them, stays a link.
 * `beforeReplacing` runs at the last moment, and leaves the file as it is by throwing.
 */
export async function writeAtomically(
  file: string,
  content: string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<Uint8Array>,
  newMode = 0o600,
  beforeReplacing?: () => Promise<void>,
): Promise<void> {
  const target = await realpath(file).catch(() => file)
  const old = await stat(target).catch(() => undefined)
  const draft = `${target}.${randomBytes(4).toString('hex')}.tmp`
  await mkdir(dirname(target), { recursive: true })
  try {
    await writeFile(draft, content, { mode: old?.mode ?? newMode, flush: true })
    // The umask has taken bits from it. A file system with no modes refuses.
    if (old) await chmod(draft, old.mode).catch(() => {})
    await beforeReplacing?.()
    await rename(draft, target)
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  }
}
