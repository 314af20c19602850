// Not @xterm/addon-serialize: it drops links and underline styles, loses bold after dim, and lets the current colour
// flood the alternate screen.
import type { IBuffer, IBufferLine, Terminal } from '@xterm/headless'
import { blankCell, internalsOf, type Pen } from './internals.ts'

export const CSI = '\x1b['
const END_LINK = '\x1b]8;;\x07'
export const PLAIN = `${CSI}m${END_LINK}`

/** How xterm packs a colour: two bits for its kind, above 24 for its value. */
const KIND_SHIFT = 24
const VALUE_MASK = 0xffffff
/** The flag in `fg`, and where `_ext` keeps the style of the line. */
const UNDERLINED = 0x10000000
const UNDERLINE_SHIFT = 26

/** `base` is 30 for the text, 40 for the background and 50 for the underline. */
function colourCode(base: number, packed: number): string | false {
  const kind = (packed >> KIND_SHIFT) & 3
  const red = (packed >> 16) & 255
  const green = (packed >> 8) & 255
  const low = packed & 255
  if (kind === 3) return `${base + 8};2;${red};${green};${low}`
  if (kind === 2) return `${base + 8};5;${low}`
  return kind === 1 && `${base + (low & 7) + (low & 8 ? 60 : 0)}`
}

/** Sets a style, from the plain one. */
export function styleOf(terminal: Terminal, pen: Pen): string {
  const extended = pen.hasExtendedAttrs() ? pen.extended : undefined
  const link = extended?.urlId ? internalsOf(terminal)._oscLinkService.getLinkData(extended.urlId) : undefined
  // Not `isUnderline`, which counts the line that xterm draws under every link.
  const underline = extended && (extended._ext >> UNDERLINE_SHIFT) & 7
  const codes = [
    pen.isBold() && 1,
    pen.isDim() && 2,
    pen.isItalic() && 3,
    underline ? `4:${underline}` : pen.fg & UNDERLINED && 4,
    pen.isBlink() && 5,
    pen.isInverse() && 7,
    pen.isInvisible() && 8,
    pen.isStrikethrough() && 9,
    pen.isOverline() && 53,
    colourCode(30, pen.fg),
    colourCode(40, pen.bg),
    extended && (extended.underlineColor & VALUE_MASK) !== VALUE_MASK && colourCode(50, extended.underlineColor),
  ].filter(Boolean)
  const sgr = codes.length > 0 ? `${CSI}${codes.join(';')}m` : ''
  return link ? `${sgr}\x1b]8;id=${extended?.urlId};${link.uri}\x07` : sgr
}

/** Draws a line on the cursor's row. Starts and ends with the plain style. */
function paintLine(terminal: Terminal, line: IBufferLine): string {
  const cell = blankCell(terminal)
  let text = ''
  let style = ''
  let column = -1
  let fg = 0
  let bg = 0

  function unstyle(): string {
    if (style === '') return ''
    const hasLink = !style.endsWith('m')
    return hasLink ? PLAIN : `${CSI}m`
  }

  for (let x = 0; x < terminal.cols && line.getCell(x, cell); x++) {
    const chars = cell.getChars()
    const width = cell.getWidth()
    if (width === 0 || (chars === '' && cell.isBgDefault())) continue
    if (cell.fg !== fg || cell.bg !== bg || cell.hasExtendedAttrs()) {
      const next = styleOf(terminal, cell)
      if (next !== style) text += unstyle() + next
      style = next
      fg = cell.fg
      bg = cell.bg
    }
    if (x !== column) text += `${CSI}${x + 1}G`
    // An erased cell has a colour but no character, and so is not copied as a space.
    text += chars || `${CSI}X${CSI}C`
    column = x + width
  }
  return text + unstyle()
}

/** Draws a buffer, scrollback and all, on an empty screen of its size. */
export function paintBuffer(terminal: Terminal, buffer: IBuffer): string {
  // Only writing past the edge marks the next row as this one's continuation. Do that, rub it out, and come back.
  const edge = `${CSI}${terminal.cols}G`
  const joinNextRow = `${edge}--\r${CSI}X${CSI}A${edge}${CSI}X`
  const rows: string[] = []
  for (let y = 0; y < buffer.length; y++) {
    const line = buffer.getLine(y)
    const next = buffer.getLine(y + 1)
    const text = line ? paintLine(terminal, line) : ''
    if (y === buffer.length - 1) rows.push(text)
    else rows.push(next?.isWrapped ? `${joinNextRow}${text}${CSI}B` : `${text}\r\n`)
  }
  return rows.join('')
}
