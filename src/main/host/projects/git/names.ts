import { isUtf8 } from 'node:buffer'

/** A file's name need not be UTF-8. Each byte that is not becomes a lone surrogate, which no real name holds. */
const ESCAPE = 0xdc00

function decodePart(part: string): string {
  const bytes = Buffer.from(part, 'latin1')
  if (isUtf8(bytes)) return bytes.toString()
  return part.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(ESCAPE + byte.charCodeAt(0)))
}

/** Git's output as text, from which `bytesOf` gives back every name byte for byte. */
export const textOf = (output: Buffer): string =>
  isUtf8(output) ? output.toString() : output.toString('latin1').replace(/[^/\0]+/g, decodePart)

export function bytesOf(name: string): Buffer {
  if (name.isWellFormed()) return Buffer.from(name)
  return Buffer.concat(
    [...name].map((char) => (char.isWellFormed() ? Buffer.from(char) : Buffer.of(char.charCodeAt(0) - ESCAPE))),
  )
}

/** A path for the file system's own calls. */
export const onDisk = (folder: string, path: string): Buffer => bytesOf(`${folder}/${path}`)

/** The folders above a path, nearest first. */
export function foldersAbove(path: string): string[] {
  const parts = path.split('/')
  return parts.slice(1).map((_, up) => parts.slice(0, -1 - up).join('/'))
}
