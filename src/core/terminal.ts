// The limits that main's terminal emulator and the page's share.

/** One paste. More than this is a file, and is better read as one. */
export const MAX_INPUT_CHARS = 8 * 1024 * 1024
/** Beyond any display. Main holds 12 bytes for each cell, the scrollback's too. */
export const MAX_SIZE = { cols: 1000, rows: 500 }
export const MIN_SIZE = { cols: 2, rows: 2 }
/** Each showing of a terminal draws all of these again. */
export const SCROLLBACK_LINES = 5000
/** xterm loops as often as a sequence asks, so that `CSI 2000000000 L` would freeze it for minutes. */
const MAX_REPEATS = 10_000

interface Parser {
  registerCsiHandler(id: { final: string }, handle: (params: (number | number[])[]) => boolean): unknown
}

/** Applied to both emulators, or their screens would differ. */
export function ignoreHugeRepeats(parser: Parser): void {
  for (const final of 'bILMSTZ') parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_REPEATS)
}
