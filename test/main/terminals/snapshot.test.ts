import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { SCROLLBACK_LINES } from '#core/terminal.ts'
import { emptyScreen } from './harness.ts'

const SIZE = { cols: 12, rows: 5 }
const csi = (...sequences) => sequences.map((sequence) => `\x1b[${sequence}`)
const modes = [1, 6, 25, 45, 66, 1000, 1002, 1004, 1006, 2004].flatMap((mode) => [`?${mode}h`, `?${mode}l`])
const TEXT = [
  'a',
  'hello ',
  'twelve chars',
  'a line that wraps around',
  '漢字',
  '🙂',
  'e\u0301',
  '\r\n',
  '\r\n\r\n\r\n',
  '\t',
  '\r',
]
// Underlines and no-wrap have examples below. Mixed with the rest, they leave xterm with half a style or half a wide
// character, which a snapshot does not repeat.
const PIECES = [
  ...TEXT,
  ...TEXT,
  ...csi('m', '1m', '2m', '22m', '3m', '7m', '9m', '31m', '102m', '38;5;200m', '48;2;1;2;3m'),
  ...csi('H', '3;4H', '5;12H', 'A', '2C', 'K', 'J', '2J', 'L', 'M', '2;4r', 'r', '3g', '5 q', '?1049h', '?1049l'),
  ...csi(...modes),
  ...['\x1b7', '\x1b8', '\x1bM', '\x1bH', '\x1b(0', '\x1b(B', '\x1b]8;;https://example.com/a\x07a link\x1b]8;;\x07'],
]

function describeCell(cell, addressOf) {
  const link = cell.hasExtendedAttrs() && cell.extended.urlId
  if (cell.getWidth() === 0) return ''
  const background = cell.isBgDefault() ? '' : `on ${cell.getBgColorMode()}:${cell.getBgColor()}`
  if (cell.getChars().trim() === '') return background
  const flags = ['Bold', 'Dim', 'Italic', 'Inverse', 'Strikethrough'].filter((flag) => cell[`is${flag}`]())
  const underline = link
    ? addressOf(link)
    : cell.isUnderline() && `${cell.getUnderlineStyle()}:${cell.getUnderlineColor()}`
  return [cell.getChars(), cell.getFgColorMode(), cell.getFgColor(), background, underline || '', ...flags].join(' ')
}

function stateOf({ terminal }, links = true) {
  const { _core: core, buffer } = terminal
  const addressOf = (id) => links && core._oscLinkService.getLinkData(id)?.uri
  const rowsOf = (lines) =>
    Array.from({ length: lines.length }, (_, y) => {
      const line = lines.getLine(y)
      const cells = Array.from({ length: terminal.cols }, (_, x) => describeCell(line.getCell(x), addressOf))
      return `${y > 0 && line.isWrapped ? 'wrapped' : ''}|${cells.join('|')}`
    })
  const { x, y, scrollTop, scrollBottom } = core.buffer
  return {
    active: buffer.active.type,
    normal: rowsOf(buffer.normal),
    alternate: rowsOf(buffer.alternate),
    cursor: [x, y, core.coreService.isCursorHidden, core.coreService.decPrivateModes.cursorStyle],
    region: [scrollTop, scrollBottom],
    modes: { ...terminal.modes, mouse: core.coreMouseService.activeEncoding },
  }
}

async function expectSameAfter(before, after, laterLinks = true) {
  const replies = []
  const [original, copy] = [emptyScreen(SIZE), emptyScreen(SIZE, { onReply: (text) => replies.push(text) })]
  await Promise.all([original.draw(before), copy.draw('\x1b[?25l\x1b[41mleft over\x1b[?1049h')])
  await copy.draw(original.snapshot())
  expect(stateOf(copy)).toEqual(stateOf(original))
  expect(replies).toEqual([])
  await Promise.all([original.draw(after), copy.draw(after)])
  expect(stateOf(copy, laterLinks)).toEqual(stateOf(original, laterLinks))
}

test('a snapshot, taken at any character, gives a screen that is the same and goes on the same', async () => {
  const output = fc.array(fc.constantFrom(...PIECES), { maxLength: 40, size: 'max' })
  await fc.assert(
    fc.asyncProperty(output, fc.nat(), async (pieces, at) => {
      const characters = [...pieces.join('').normalize()]
      const cut = at % (characters.length + 1)
      // When xterm forgets a link's address depends on the row where the link was opened, which is not kept.
      await expectSameAfter(characters.slice(0, cut).join(''), characters.slice(cut).join(''), false)
    }),
    { seed: 11, numRuns: process.env.SIGNALBOX_TEST_FULL ? 3000 : 500 },
  )
})

test.each([
  ['bold after dim', '\x1b[2mdim\x1b[22;1mbold', 'more'],
  ['a colour in use on the alternate screen', 'shell\x1b[?1049hplain\x1b[44m', 'blue\x1b[?1049l$'],
  ['a cursor past the last column', 'twelve chars', 'next'],
  ['a coloured curly underline', '\x1b[4:3;58;5;9mtypo', 'more'],
  ['an underline around a link', '\x1b[4ma\x1b]8;;https://example.com\x07b', '\x1b]8;;\x07c'],
  ['wrapping turned off', '\x1b[?7lmore than twelve chars', 'and on'],
  ['a combining mark', 'e\u0301x', 'y'],
  ['half a link', 'a\x1b]8;;https://exam', 'ple.com\x1b\\text'],
  ['old queries', '\x1b[c\x1b[6n\x1b[?2004$p', ''],
])('a snapshot keeps %s', (_, before, after) => expectSameAfter(before, after))

test('the scrollback is bounded', async () => {
  const screen = emptyScreen(SIZE)
  await screen.draw('line\r\n'.repeat(3 * SCROLLBACK_LINES))
  expect(screen.snapshot().match(/line/g)).toHaveLength(SCROLLBACK_LINES + SIZE.rows - 1)
})

test('a sequence that asks for two billion repeats is ignored', async () => {
  const screen = emptyScreen(SIZE)
  await screen.draw(`a${csi(...[...'bILMSTZ'].map((final) => `2000000000${final}`)).join('')}b\x1b[2b`)
  expect(screen.terminal.buffer.active.getLine(0).translateToString(true)).toBe('abbb')
})

test('colours are reported from the theme, and a program’s own are kept until it resets them', async () => {
  const replies = []
  const palette = () => ({ foreground: '#112233', background: '#ffffff', ansi: ['#000000', '#aa0000'] })
  const screen = emptyScreen(SIZE, { palette, onReply: (text) => replies.push(text.slice(2, -2)) })
  await screen.draw(
    '\x1b]10;?;?\x07\x1b]4;1;?;196;?;232;?;999;?\x07\x1b]11;#102030\x07\x1b]4;1;#00ff00\x07\x1b]11;?\x07',
  )
  expect(replies).toEqual([
    '10;rgb:1111/2222/3333',
    '11;rgb:ffff/ffff/ffff',
    '4;1;rgb:aaaa/0000/0000',
    '4;196;rgb:ffff/0000/0000',
    '4;232;rgb:0808/0808/0808',
    '11;rgb:1010/2020/3030',
  ])
  expect(screen.snapshot()).toContain('\x1b]11;#102030\x1b\\\x1b]4;1;#00ff00')
  await screen.draw('\x1b]111\x07\x1b]104\x07')
  expect(screen.snapshot()).not.toContain('#')
})
