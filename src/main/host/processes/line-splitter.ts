import { isUtf8 } from 'node:buffer'
import type { Line } from '#core/log.ts'

const LINE_FEED = 0x0a
const NOTHING = Buffer.alloc(0)

export interface LineSink {
  onLines(lines: Line[]): void
  /** Called once for a line that is too long, with the number of its bytes seen so far. */
  onOverflow(bytes: number): void
}

export interface LineSplitter {
  push(chunk: Buffer): void
  end(): void
}

/** Cuts bytes into lines. `readline` will not do: it has no limit, and also splits at separators that JSON may hold. */
export function createLineSplitter(maxBytes: number, sink: LineSink): LineSplitter {
  // One buffer that doubles, as a list of chunks costs far more than its bytes when they arrive one by one.
  let pending = NOTHING
  let length = 0
  let dropping = false

  function hold(piece: Buffer): void {
    const needed = length + piece.length
    if (needed > pending.length) {
      const grown = Buffer.allocUnsafe(Math.min(needed * 2, maxBytes))
      pending.copy(grown, 0, 0, length)
      pending = grown
    }
    length += piece.copy(pending, length)
  }

  function release(): Buffer {
    const held = pending.subarray(0, length)
    pending = NOTHING
    length = 0
    return held
  }

  function complete(lastPiece: Buffer): Line {
    if (length === 0) return decode(lastPiece)
    hold(lastPiece)
    return decode(release())
  }

  return {
    push(chunk) {
      let lines: Line[] = []
      for (let start = 0; start < chunk.length; ) {
        const feed = chunk.indexOf(LINE_FEED, start)
        const ends = feed !== -1
        const piece = chunk.subarray(start, ends ? feed : chunk.length)
        start += piece.length + 1

        if (!dropping && length + piece.length > maxBytes) {
          if (lines.length > 0) sink.onLines(lines)
          lines = []
          dropping = true
          sink.onOverflow(release().length + piece.length)
        }
        if (dropping) dropping = !ends
        else if (ends) lines.push(complete(piece))
        else hold(piece)
      }
      if (lines.length > 0) sink.onLines(lines)
    },
    end() {
      if (length > 0) sink.onLines([{ ...decode(release()), unterminated: true }])
    },
  }
}

function decode(bytes: Buffer): Line {
  const text = bytes.toString('utf8')
  // A copy: posting a view to another thread would clone the whole buffer behind it.
  return isUtf8(bytes) ? { text } : { text, bytes: new Uint8Array(bytes) }
}
