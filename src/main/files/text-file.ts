import { randomBytes } from 'node:crypto'
import { chmod, mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'

/** UTF-16 shows by its byte order mark, or by the zero byte of a first character that is ASCII. */
export function unicodeFormOf([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be'
  return 'utf-8'
}

function read(bytes: Uint8Array) {
  const encoding = unicodeFormOf(bytes)
  try {
    return { encoding, text: new TextDecoder(encoding, { fatal: true, ignoreBOM: true }).decode(bytes) } as const
  } catch {
    // What is not Unicode comes from an older Windows editor.
    return { encoding: 'windows-1252', text: new TextDecoder('windows-1252').decode(bytes) } as const
  }
}

/** Decodes a file as editors save it: UTF-8 or UTF-16, with or without a byte order mark. */
export const decodeText = (bytes: Uint8Array): string => read(bytes).text.replace(/^\uFEFF/, '')

/** Encodes a text as the original file was encoded. A character that its encoding lacks becomes `?`. */
export function encodeLike(original: Uint8Array, edited: string): Uint8Array {
  const { encoding, text } = read(original)
  const marked = text.startsWith('\uFEFF') ? `\uFEFF${edited}` : edited
  switch (encoding) {
    case 'utf-8':
      return Buffer.from(marked)
    case 'utf-16le':
      return Buffer.from(marked, 'utf16le')
    case 'utf-16be':
      return Buffer.from(marked, 'utf16le').swap16()
    case 'windows-1252': {
      const table = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte))
      return Uint8Array.from(edited, (character) => table.indexOf(table.includes(character) ? character : '?'))
    }
  }
}

/** Replaces a file whole or not at all. A link, as dotfile managers make them, stays a link. */
export async function writeAtomically(
  file: string,
  content: string | Uint8Array | Iterable<string | Uint8Array>,
  newMode = 0o600,
): Promise<void> {
  const target = await realpath(file).catch(() => file)
  const old = await stat(target).catch(() => undefined)
  const draft = `${target}.${randomBytes(4).toString('hex')}.tmp`
  await mkdir(dirname(target), { recursive: true })
  try {
    await writeFile(draft, content, { mode: old?.mode ?? newMode, flush: true })
    // The umask has taken bits from it. A file system with no modes refuses.
    if (old) await chmod(draft, old.mode).catch(() => {})
    await rename(draft, target)
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  }
}
