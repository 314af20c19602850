const TAB = 0x09
const LINE_FEED = 0x0a
const RETURN = 0x0d
const SPACE = 0x20
const QUOTE = 0x22
const COMMA = 0x2c
const BACKSLASH = 0x5c
const OPEN_LIST = 0x5b
const CLOSE_LIST = 0x5d
const OPEN_OBJECT = 0x7b
const CLOSE_OBJECT = 0x7d
/** What may stand between objects. The last three are a byte order mark, as `cat` leaves it in mid-file. */
const SEPARATORS = new Set([COMMA, OPEN_LIST, CLOSE_LIST, 0xef, 0xbb, 0xbf])

export type Piece = { line: number } & ({ bytes: Buffer } | { flaw: 'torn' | 'not-json' | 'too-long' })

interface OpenObject {
  line: number
  /** Of the line that it starts on. */
  indent: number
  /** `spread` and `unindented` objects have their opening brace at the end of a line. */
  layout: 'undecided' | 'one-line' | 'spread' | 'unindented'
  depth: number
  inString: boolean
  escaped: boolean
  parts: Buffer[]
  size: number
}

export interface JsonScanner {
  /** The chunk must not be written to afterwards. */
  push(chunk: Buffer): Piece[]
  /** Whether it stands at the start of a line, outside any object. */
  isBetweenLines(): boolean
  /** Counts a line that was read by other means, and gives its number. */
  passLine(): number
  end(): Piece[]
}

/**
 * Cuts UTF-8 into its top-level JSON objects, whether they are one to a line, run together, pretty-printed or in an
 * array. `stream-json` and `@streamparser/json` will not do: they stop at the first error, where a torn object must
 * cost only itself, and they are several times slower on JSON lines. So the layout ends an object whose braces do not.
 * What it finds still has to be parsed.
 */
export function createJsonScanner(maxBytes: number): JsonScanner {
  let found: Piece[] = []
  let object: OpenObject | undefined
  let line = 1
  let indent = 0
  let lineIsBlank = true
  let skippingLine = false
  let lastFlawedLine = 0

  function flaw(at: number, flaw: 'torn' | 'not-json' | 'too-long'): void {
    if (at !== lastFlawedLine) found.push({ line: at, flaw })
    lastFlawedLine = at
    object = undefined
  }

  const abandon = ({ line, size }: OpenObject) => flaw(line, size > maxBytes ? 'too-long' : 'torn')

  function hold(open: OpenObject, part: Buffer): void {
    open.size += part.length
    if (open.size <= maxBytes) open.parts.push(part)
    else open.parts = []
  }

  function complete(open: OpenObject, lastPart: Buffer): void {
    hold(open, lastPart)
    if (open.size > maxBytes) abandon(open)
    else found.push({ line: open.line, bytes: Buffer.concat(open.parts) })
    object = undefined
  }

  function endLine(): void {
    if (object?.layout === 'one-line') abandon(object)
    else if (object) {
      if (object.layout === 'undecided') object.layout = 'spread'
      object.inString = false
      object.escaped = false
    }
    line++
    indent = 0
    lineIsBlank = true
    skippingLine = false
  }

  /** A line that is no further in than a pretty-printed object's start, and does not close it, is past its end. */
  function startLine(byte: number): void {
    lineIsBlank = false
    if (object?.layout !== 'spread' || indent > object.indent || byte === CLOSE_OBJECT) return
    if (byte === QUOTE && line === object.line + 1) object.layout = 'unindented'
    else abandon(object)
  }

  /** True when the byte closes the object. */
  function advance(open: OpenObject, byte: number): boolean {
    if (open.layout === 'undecided') open.layout = 'one-line'
    if (byte === QUOTE) open.inString = true
    else if (byte === OPEN_OBJECT) open.depth++
    else if (byte === CLOSE_OBJECT) open.depth--
    return open.depth === 0
  }

  function take(): Piece[] {
    const taken = found
    found = []
    return taken
  }

  return {
    push(chunk: Buffer): Piece[] {
      let start = 0
      for (let at = 0; at < chunk.length; at++) {
        const byte = chunk[at] ?? 0
        if (byte === LINE_FEED) endLine()
        else if (object?.inString) {
          if (object.escaped) object.escaped = false
          else if (byte === BACKSLASH) object.escaped = true
          else if (byte === QUOTE) object.inString = false
        } else if (byte === SPACE || byte === TAB || byte === RETURN) {
          if (lineIsBlank) indent++
        } else if (!skippingLine) {
          if (lineIsBlank) startLine(byte)
          if (object) {
            if (advance(object, byte)) complete(object, chunk.subarray(start, at + 1))
          } else if (byte === OPEN_OBJECT) {
            start = at
            object = {
              line,
              indent,
              layout: 'undecided',
              depth: 1,
              inString: false,
              escaped: false,
              parts: [],
              size: 0,
            }
          } else if (!SEPARATORS.has(byte)) {
            skippingLine = true
            flaw(line, 'not-json')
          }
        }
      }
      if (object) hold(object, chunk.subarray(start))
      return take()
    },

    isBetweenLines: (): boolean => !object && lineIsBlank && indent === 0,
    passLine: (): number => line++,

    end(): Piece[] {
      if (object) abandon(object)
      return take()
    },
  }
}
