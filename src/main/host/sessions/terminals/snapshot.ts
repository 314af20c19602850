import type { IBuffer, Terminal } from '@xterm/headless'
import { type BufferState, blankCell, type Charset, internalsOf } from './internals.ts'
import { CSI, PLAIN, paintBuffer, styleOf } from './paint.ts'

const RESET = '\x1bc'
const SAVE_CURSOR = '\x1b7'
const SET_TAB = '\x1bH'
const SHIFT_OUT = '\x0e'

const MOUSE_MODES = { none: undefined, x10: 9, vt200: 1000, drag: 1002, any: 1003 }
const MOUSE_ENCODINGS: Record<string, number> = { SGR: 1006, SGR_PIXELS: 1016 }
const CURSOR_SHAPES: Record<string, number> = { block: 2, underline: 4, bar: 6 }

const moveTo = (x: number, y: number) => `${CSI}${Math.max(y, 0) + 1};${x + 1}H`
const setMode = (mode: number | string, on: boolean | undefined) => `${CSI}${mode}${on ? 'h' : 'l'}`
/** Of the old character sets, only the one that draws lines is still in use. */
const setCharset = (slot: 0 | 1, charset?: Charset) => `\x1b${'()'[slot]}${charset?.q === '─' ? '0' : 'B'}`

/** A buffer's text, tab stops, saved cursor and scrolling region. */
function restoreBuffer(terminal: Terminal, buffer: IBuffer, state: BufferState): string {
  const stops = Object.keys(state.tabs).filter((x) => state.tabs[Number(x)] && Number(x) < terminal.cols)
  return [
    moveTo(0, 0) + paintBuffer(terminal, buffer),
    `${CSI}3g${stops.map((x) => moveTo(Number(x), 0) + SET_TAB).join('')}`,
    `${CSI}${state.scrollTop + 1};${state.scrollBottom + 1}r`,
    moveTo(state.savedX, state.savedY - state.ybase) + styleOf(terminal, state.savedCurAttrData),
    setCharset(0, state.savedCharset) + SAVE_CURSOR + setCharset(0) + PLAIN,
  ].join('')
}

function restoreCursor(terminal: Terminal, { x, y, ybase, scrollTop }: BufferState): string {
  const { originMode } = terminal.modes
  const toColumn = (column: number) => setMode('?6', originMode) + moveTo(column, originMode ? y - scrollTop : y)
  const line = terminal.buffer.active.getLine(ybase + y)
  if (x < terminal.cols || !line) return toColumn(x)
  // Past the last column, where only writing the last character again can put it.
  const column = terminal.cols - (line.getCell(terminal.cols - 1)?.getWidth() === 0 ? 2 : 1)
  const last = blankCell(terminal)
  line.getCell(column, last)
  return toColumn(column) + styleOf(terminal, last) + (last.getChars() || ' ') + PLAIN
}

function restoreModes(terminal: Terminal): string {
  const { modes, options } = terminal
  const { coreService, coreMouseService, _charsetService: charsets } = internalsOf(terminal)
  const { cursorStyle = '', cursorBlink } = coreService.decPrivateModes
  const shape = CURSOR_SHAPES[cursorStyle]
  const mouse = [MOUSE_MODES[modes.mouseTrackingMode], MOUSE_ENCODINGS[coreMouseService.activeEncoding]]
  const charsetIn = (slot: number) => (slot === charsets.glevel ? charsets.charset : charsets._charsets[slot])
  return [
    setMode(4, modes.insertMode),
    setMode(20, options.convertEol),
    setMode('?1', modes.applicationCursorKeysMode),
    setMode('?7', modes.wraparoundMode),
    setMode('?12', options.cursorBlink),
    setMode('?25', !coreService.isCursorHidden),
    setMode('?45', modes.reverseWraparoundMode),
    setMode('?66', modes.applicationKeypadMode),
    setMode('?1004', modes.sendFocusMode),
    setMode('?2004', modes.bracketedPasteMode),
    ...mouse.map((mode) => (mode ? setMode(`?${mode}`, true) : '')),
    shape ? `${CSI}${cursorBlink ? shape - 1 : shape} q` : '',
    setCharset(0, charsetIn(0)) + setCharset(1, charsetIn(1)),
    charsets.glevel === 1 ? SHIFT_OUT : '',
  ].join('')
}

/** Text that takes any terminal of the same size to this one's state. It holds no query. */
export function snapshotOf(terminal: Terminal): string {
  const { buffers, _inputHandler: input } = internalsOf(terminal)
  const { normal, alternate, active } = terminal.buffer
  const fullScreen = active.type === 'alternate'
  return [
    RESET + restoreBuffer(terminal, normal, buffers.normal),
    fullScreen ? setMode('?47', true) + restoreBuffer(terminal, alternate, buffers.alt) : '',
    restoreCursor(terminal, fullScreen ? buffers.alt : buffers.normal),
    restoreModes(terminal),
    styleOf(terminal, input._curAttrData),
  ].join('')
}
