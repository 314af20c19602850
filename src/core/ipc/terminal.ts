import { z } from 'zod'
import { id, takes } from './operation.ts'

/** One paste. More than this is a file, and is better read as one. */
export const MAX_INPUT_CHARS = 8 * 1024 * 1024
/** Beyond any display. Main holds 12 bytes for each cell, the scrollback's too. */
export const MAX_SIZE = { cols: 1000, rows: 500 }
export const MIN_SIZE = { cols: 2, rows: 2 }
/** Each showing of a terminal draws all of these again. */
export const SCROLLBACK_LINES = 5000
/** xterm loops as often as a sequence asks, so that `CSI 2000000000 L` would freeze it for minutes. */
const MAX_REPEATS = 10_000

const size = z.strictObject({
  cols: z.int().min(MIN_SIZE.cols).max(MAX_SIZE.cols),
  rows: z.int().min(MIN_SIZE.rows).max(MAX_SIZE.rows),
})
export type TerminalSize = z.infer<typeof size>

const colour = z.string().regex(/^#[0-9a-f]{6}$/)
const palette = z.strictObject({ foreground: colour, background: colour, ansi: z.array(colour).length(16) })
export type Palette = z.infer<typeof palette>

export type TerminalState =
  | { type: 'starting' | 'running' }
  /** Not started yet, or ended by Signalbox. */
  | { type: 'stopped' }
  | { type: 'exited'; code: number }
  | { type: 'failed'; message: string }

/** Main's emulator and the page's take the same sizes and text in the same order, and so hold the same screen. */
export type ScreenUpdate =
  | { type: 'size'; size: TerminalSize }
  | { type: 'output'; text: string }
  /** The page stopped acknowledging, and is sent no more until it attaches again. */
  | { type: 'dropped' }

export type TerminalUpdate = ScreenUpdate | { type: 'state'; state: TerminalState }

/** `view` names one attachment, so that what is still on its way from or to an earlier one does nothing. */
export const terminalOperations = {
  /** Starts the session's shell on first use, and sends the whole screen and then each change to it. */
  attachTerminal: takes({ session: id, view: id, size }).gives(),
  detachTerminal: takes({ view: id }).gives(),
  acknowledgeTerminal: takes({ view: id, chars: z.int().positive() }).gives(),
  resizeTerminal: takes({ session: id, size }).gives(),
  /** With `binary`, each character is one byte, as in the oldest kind of mouse report. */
  writeTerminal: takes({ session: id, text: z.string().max(MAX_INPUT_CHARS), binary: z.boolean().optional() }).gives(),
  restartTerminal: takes({ session: id }).gives(),
  /** What a program is told when it asks for the terminal's colours. */
  setTerminalPalette: takes({ palette }).gives(),
}

interface Parser {
  registerCsiHandler(id: { final: string }, handle: (params: (number | number[])[]) => boolean): unknown
}

/** For both emulators, or their screens would differ. */
export function ignoreHugeRepeats(parser: Parser): void {
  for (const final of 'bILMSTZ') parser.registerCsiHandler({ final }, ([count]) => Number(count) > MAX_REPEATS)
}
