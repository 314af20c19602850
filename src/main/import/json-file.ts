import { isUtf8 } from 'node:buffer'
import { open } from 'node:fs/promises'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { messageOf } from '#core/result.ts'
import { decodeText } from '../files/text-file.ts'
import { createJsonScanner, type Piece } from './json-scanner.ts'

/** Each chunk is scanned and parsed in one go, on the thread that also serves the window. */
const CHUNK_BYTES = 64 * 1024

const FLAWS = {
  torn: 'This record is cut short, and was left out.',
  'not-json': 'This is not a JSON object, and was left out.',
  'too-long': `This record is larger than ${MAX_LINE_BYTES / 1024 / 1024} MB, and was left out.`,
}

/** An object and its JSON on one line, or why there is none. A problem with a whole file has no line. */
export type JsonRecord = { file: string; line?: number } & ({ text: string; value: unknown } | { problem: string })

/** How to turn a file that starts with these bytes into UTF-8 whose lines end in line feeds. */
function converterFor(start: Buffer): (chunk: Buffer) => Buffer {
  const [first, second] = start
  const littleEndian = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0)
  const bigEndian = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0)
  if (littleEndian || bigEndian) {
    const decoder = new TextDecoder(littleEndian ? 'utf-16le' : 'utf-16be')
    return (chunk) => Buffer.from(decoder.decode(chunk, { stream: true }))
  }
  const bareReturns = start.subarray(0, -1).includes('\r') && !start.includes('\n')
  return bareReturns
    ? (chunk) => Buffer.from(chunk.toString('latin1').replaceAll('\r', '\n'), 'latin1')
    : (chunk) => chunk
}

async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  const handle = await open(file)
  try {
    let convert: ((chunk: Buffer) => Buffer) | undefined
    for (;;) {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(CHUNK_BYTES))
      if (bytesRead === 0) return
      const chunk = buffer.subarray(0, bytesRead)
      convert ??= converterFor(chunk)
      yield convert(chunk)
    }
  } finally {
    await handle.close()
  }
}

function recordOf(file: string, piece: Piece): JsonRecord {
  const { line } = piece
  if ('flaw' in piece) return { file, line, problem: FLAWS[piece.flaw] }
  const text = isUtf8(piece.bytes) ? piece.bytes.toString() : decodeText(piece.bytes)
  try {
    // Valid JSON has no line breaks inside strings, so taking them out changes no value.
    return { file, line, value: JSON.parse(text), text: text.replace(/[\r\n]\s*/g, '') }
  } catch {
    return { file, line, problem: 'This record is not valid JSON, and was left out.' }
  }
}

/** The objects in these files, in order. It only reads, and ends early when the signal aborts. */
export async function* readJsonRecords(files: Iterable<string>, signal: AbortSignal): AsyncGenerator<JsonRecord> {
  for (const file of files) {
    const scanner = createJsonScanner(MAX_LINE_BYTES)
    let pieces = 0
    try {
      for await (const chunk of chunksOf(file)) {
        if (signal.aborted) return
        for (const piece of scanner.push(chunk)) {
          pieces++
          yield recordOf(file, piece)
        }
      }
      const [last] = scanner.end()
      if (last) yield recordOf(file, last)
      else if (pieces === 0) yield { file, problem: 'This file is empty.' }
    } catch (error) {
      yield { file, problem: `This file cannot be read (${messageOf(error)}).` }
    }
  }
}
