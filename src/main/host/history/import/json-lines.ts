import { parseJson } from '#core/json.ts'
import { createJsonScanner, type Piece } from './json-scanner.ts'

const LINE_FEED = 0x0a
const OPEN_OBJECT = 0x7b

export interface Parsed {
  line: number
  text: string
  value: unknown
}

function parseLine(bytes: Buffer): Omit<Parsed, 'line'> | undefined {
  const text = bytes.toString().trimEnd()
  const value = text.endsWith('}') ? parseJson(text) : undefined
  return value === undefined ? undefined : { text, value }
}

/**
 * The scanner, with a short cut: nearly every line is one sound object, and is parsed as it stands without a look at
 * each byte. Any other line goes through the scanner.
 */
export function createJsonLines(maxBytes: number) {
  const scanner = createJsonScanner(maxBytes)
  /** The start of a line that may take the short cut. */
  let held: Buffer[] = []
  let heldBytes = 0

  function release(): Buffer {
    const bytes = held.length === 1 && held[0] ? held[0] : Buffer.concat(held)
    held = []
    heldBytes = 0
    return bytes
  }

  /** A part ends with its line, or with its chunk. */
  function add(part: Buffer): (Piece | Parsed)[] {
    if (held.length === 0 && (part[0] !== OPEN_OBJECT || !scanner.isBetweenLines())) return scanner.push(part)
    held.push(part)
    heldBytes += part.length
    if (heldBytes > maxBytes) return scanner.push(release())
    if (part.at(-1) !== LINE_FEED) return []
    const bytes = release()
    const parsed = parseLine(bytes)
    return parsed ? [{ line: scanner.passLine(), ...parsed }] : scanner.push(bytes)
  }

  return {
    /** The chunk must not be written to afterwards. */
    *push(chunk: Buffer): Generator<Piece | Parsed> {
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(LINE_FEED, start) + 1 || chunk.length
        yield* add(chunk.subarray(start, end))
        start = end
      }
    },
    end: (): Piece[] => [...scanner.push(release()), ...scanner.end()],
  }
}
