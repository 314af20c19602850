import type { IBufferCell, Terminal } from '@xterm/headless'

/** The style of a cell, or of the text to come. */
export interface Pen extends Omit<IBufferCell, 'getWidth' | 'getChars' | 'getCode'> {
  /** Colour and flags, packed. */
  fg: number
  bg: number
  /** Left over from another cell unless `hasExtendedAttrs`. */
  extended: { urlId: number; _ext: number; underlineColor: number }
  hasExtendedAttrs(): number
}

export type Cell = Pen & IBufferCell

export type Charset = Record<string, string> | undefined

export interface BufferState {
  x: number
  y: number
  ybase: number
  savedX: number
  savedY: number
  savedCurAttrData: Pen
  savedCharset: Charset
  scrollTop: number
  scrollBottom: number
  tabs: Record<number, boolean | undefined>
}

interface Internals {
  buffers: { normal: BufferState; alt: BufferState }
  coreService: { isCursorHidden: boolean; decPrivateModes: { cursorStyle?: string; cursorBlink?: boolean } }
  coreMouseService: { activeEncoding: string }
  _charsetService: { glevel: number; charset: Charset; _charsets: Charset[] }
  _inputHandler: { _curAttrData: Pen; _parser: { currentState: number } }
  _oscLinkService: { getLinkData(id: number): { uri: string } | undefined }
}

/** What a snapshot needs and xterm's API does not give. The snapshot's tests fail if an upgrade moves any of it. */
export function internalsOf(terminal: Terminal): Internals {
  return Reflect.get(terminal, '_core')
}

export function blankCell(terminal: Terminal): Cell {
  return terminal.buffer.normal.getNullCell() as Cell
}
