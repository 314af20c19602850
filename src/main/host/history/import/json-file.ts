import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { pipeline, type Readable } from 'node:stream'
import { createZstdDecompress } from 'node:zlib'
import { MAX_LINE_BYTES } from '#core/log.ts'
import { messageOf } from '#core/result.ts'
import { utf8Converter } from '../../../system/files/text-file.ts'
import { createJsonLines, type Parsed } from './json-lines.ts'
import type { Piece } from './json-scanner.ts'

/** Each chunk is scanned and parsed in one go, on the thread that also serves the window. */
const CHUNK_BYTES = 256 * 1024
const SMALLEST_CHUNK_BYTES = 4096

const CARRIAGE_RETURN = 0x0d
const LINE_FEED = 0x0a

const FLAWS = {
  torn: 'This record is cut short, and was left out.',
  'not-json': 'This is not a JSON object, and was left out.',
  'too-long': `This record is larger than ${MAX_LINE_BYTES / 1024 / 1024} MB, and was left out.`,
}

/** An object and its JSON on one line, or why there is none. A problem with a whole file has no line. */
export type JsonRecord = { file: string; line?: number } & (
  | { text: string; value: unknown }
  | { problem: string; isEmpty?: boolean }
)

/** How to turn a file that starts with these bytes into UTF-8 whose lines end in line feeds. */
function converterFor(start: Buffer): (chunk: Buffer) => Buffer {
  const toUtf8 = utf8Converter(start)
  const bareReturns = start.subarray(0, -2).includes('\r') && !start.includes('\n')
  if (!bareReturns) return toUtf8
  return (chunk) => Buffer.from(toUtf8(chunk).map((byte) => (byte === CARRIAGE_RETURN ? LINE_FEED : byte)))
}

/** Codex compresses its older files. An error on either side ends the stream that is given. */
async function streamOf(file: string): Promise<Readable> {
  // Thousands of small files would each leave several whole chunks to the garbage collector.
  const { size } = await stat(file)
  const bytes = createReadStream(file, { highWaterMark: Math.min(CHUNK_BYTES, size + SMALLEST_CHUNK_BYTES) })
  return /\.zst$/i.test(file) ? pipeline(bytes, createZstdDecompress({ chunkSize: CHUNK_BYTES }), () => {}) : bytes
}

function recordOf(file: string, piece: Piece | Parsed): JsonRecord {
  if ('value' in piece) return { file, ...piece }
  const { line } = piece
  if ('flaw' in piece) return { file, line, problem: FLAWS[piece.flaw] }
  const text = piece.bytes.toString()
  try {
    // Valid JSON has no line breaks inside strings, so taking them out changes no value.
    return { file, line, value: JSON.parse(text), text: text.replace(/[\r\n]\s*/g, '') }
  } catch {
    return { file, line, problem: 'This record is not valid JSON, and was left out.' }
  }
}

/** The objects in these files, in order. It only reads, and ends early when the signal aborts. */
export async function* readJsonRecords(
  files: Iterable<string>,
  signal: AbortSignal,
  onBytes?: (count: number) => void,
): AsyncGenerator<JsonRecord> {
  for (const file of files) {
    const scanner = createJsonLines(MAX_LINE_BYTES)
    let convert: ((chunk: Buffer) => Buffer) | undefined
    let pieces = 0
    try {
      for await (const chunk of await streamOf(file)) {
        if (signal.aborted) return
        onBytes?.(chunk.length)
        convert ??= converterFor(chunk)
        for (const piece of scanner.push(convert(chunk))) {
          pieces++
          yield recordOf(file, piece)
        }
      }
      const rest = scanner.end()
      for (const piece of rest) yield recordOf(file, piece)
      if (pieces + rest.length === 0) yield { file, problem: 'This file is empty.', isEmpty: true }
    } catch (error) {
      yield { file, problem: `This file cannot be read (${messageOf(error)}).` }
    }
  }
}
