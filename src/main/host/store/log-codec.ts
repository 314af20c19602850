import { isUtf8 } from 'node:buffer'
import { promisify } from 'node:util'
import { zstdCompress } from 'node:zlib'
import { type LogLine, STREAMS, type StoredLine } from '#core/log.ts'

// A block is its lines one after another, so blocks join by concatenation. Each line is: one byte of flags,
// the time in 6 bytes, the length in 4 (both little-endian), then the bytes as they were received.
const HEADER_BYTES = 11
const STREAM_MASK = 0b11
const REPLAYED = 0b100
const UNTERMINATED = 0b1000

/** A block is compressed at this size: large enough to compress well, small enough to unpack for one page. */
export const BLOCK_BYTES = 256 * 1024

/** Makes a compressed block in the thread pool. That is a quarter of an import's work, and need not be the store's. */
export function packLines(lines: readonly LogLine[]): Promise<Uint8Array> {
  // Each piece of output waits for this thread's next turn, so one should hold it all.
  return promisify(zstdCompress)(encodeLines(lines), { chunkSize: BLOCK_BYTES })
}

export function encodeLines(lines: readonly LogLine[]): Buffer {
  const size = lines.reduce((sum, line) => sum + HEADER_BYTES + (line.bytes?.length ?? Buffer.byteLength(line.text)), 0)
  const block = Buffer.allocUnsafe(size)
  let at = 0
  for (const line of lines) {
    const start = at + HEADER_BYTES
    if (line.bytes) block.set(line.bytes, start)
    const length = line.bytes?.length ?? block.write(line.text, start, Math.min(size - start, line.text.length * 3))
    block[at] = STREAMS.indexOf(line.stream) | (line.replayed ? REPLAYED : 0) | (line.unterminated ? UNTERMINATED : 0)
    block.writeUIntLE(Math.max(0, line.ts), at + 1, 6)
    block.writeUInt32LE(length, at + 7)
    at = start + length
  }
  return block
}

export function decodeLines(data: Uint8Array, first: number): StoredLine[] {
  const block = Buffer.from(data.buffer, data.byteOffset, data.byteLength)
  const lines: StoredLine[] = []
  for (let at = 0; at < block.length; ) {
    const flags = block.readUInt8(at)
    const end = at + HEADER_BYTES + block.readUInt32LE(at + 7)
    const bytes = block.subarray(at + HEADER_BYTES, end)
    const line: StoredLine = {
      position: first + lines.length,
      stream: STREAMS[flags & STREAM_MASK] ?? 'stdout',
      ts: block.readUIntLE(at + 1, 6),
      text: bytes.toString(),
    }
    if (flags & REPLAYED) line.replayed = true
    if (flags & UNTERMINATED) line.unterminated = true
    if (!isUtf8(bytes)) line.bytes = bytes
    lines.push(line)
    at = end
  }
  return lines
}
