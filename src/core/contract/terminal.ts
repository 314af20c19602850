import { z } from 'zod'
import { MAX_INPUT_CHARS, MAX_SIZE, MIN_SIZE } from '../terminal.ts'
import { id, takes } from './operation.ts'

export const size = z.strictObject({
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

export type TerminalUpdate =
  | ScreenUpdate
  | { type: 'state'; state: TerminalState }
  /** Another view has attached. A terminal has one size, so it has one view. */
  | { type: 'replaced' }

/**
 * `terminal` is the id of a dock's terminal, of an artifact's command, or of a session that is a terminal or is handed over.
 * `view` names one attachment, so that what is still on its way from or to an earlier one does nothing.
 */
export const terminalOperations = {
  /** Sends the whole screen, and then each change. A session that is a terminal starts on first use. */
  attachTerminal: takes({ terminal: id, view: id, size }).gives(),
  detachTerminal: takes({ view: id }).gives(),
  acknowledgeTerminal: takes({ view: id, chars: z.int().positive() }).gives(),
  resizeTerminal: takes({ terminal: id, size }).gives(),
  /** With `binary`, each character is one byte, as in the oldest kind of mouse report. */
  writeTerminal: takes({ terminal: id, text: z.string().max(MAX_INPUT_CHARS), binary: z.boolean().optional() }).gives(),
  /** Starts one that has ended. A dock's terminal is ended first, if need be. */
  restartTerminal: takes({ terminal: id }).gives(),
  /** What a program is told when it asks for the terminal's colours. */
  setTerminalPalette: takes({ palette }).gives(),
}
