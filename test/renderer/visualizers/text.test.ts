import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { colour } from '#renderer/ui/highlight/colour.ts'
import { PIECE_CHARS, piecesOf } from '#renderer/ui/pieces.ts'
import { readNumbered } from '#renderer/visualizers/file-editor/numbered-text.ts'
import { cutStyled, settle, withoutNoise, withoutStyles } from '#renderer/visualizers/primitives/terminal-text.ts'
import { groupHits } from '#renderer/visualizers/search/hits.ts'
import { createRandom, times } from '../../support/workload/random.ts'

const SEEDED = { seed: 4, numRuns: 300 }
const madeOf = (...parts) =>
  fc.array(fc.constantFrom(...parts), { maxLength: 30, size: 'max' }).map((list) => list.join(''))

test.each([
  ['a\r\nb\r\r\nc', 'a\nb\nc'],
  ['10%\r50%\r100%\ndone', '100%\ndone'],
  ['10%\r50%\r', '50%'],
  ['\r\rx', 'x'],
  ['\x1b[32m1\r2\r\x1b[0m', '\x1b[32m2\x1b[0m'],
  ['\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\', 'link'],
  ['\x1b]0;never ended\nnext', '\nnext'],
  ['a\x1b[2J\x1b[1;1H\x1b[?25l\x1b(B\x1b7\x07b\x1b[', 'ab'],
])('%j settles to %j', (output, settled) => {
  expect(settle(output)).toBe(settled)
})

test('settled output holds no control but its styles, and can be cut anywhere without showing one', async () => {
  const output = madeOf('\x1b', '[', ']', '31', ';', 'm', '\x1b[1m', 'K', '\x07', '\\', '\r', '\n', 'x', '\x9b')
  const property = fc.property(output, fc.nat(), (raw, place) => {
    const text = settle(raw)
    expect(withoutStyles(text)).not.toMatch(/[^\P{Cc}\n]/u)
    const parts = cutStyled(text, [0, place % (text.length + 1)])
    expect(parts.map(withoutStyles).join('')).toBe(withoutStyles(text))
  })
  await fc.assert(property, SEEDED)
})

test('pieces add up to their text, however it grew', async () => {
  const text = madeOf('\n', 'word', '\n'.repeat(70), '😀'.repeat(900), 'x'.repeat(1999))
  const property = fc.property(text, text, (start, more) => {
    const whole = start + more
    const pieces = piecesOf(whole)
    expect(pieces.map(({ text }) => text).join('')).toBe(whole)
    expect(piecesOf(whole, piecesOf(start))).toEqual(pieces)
    for (const { text, at, line } of pieces) {
      expect(text.length <= PIECE_CHARS && text.isWellFormed()).toBe(true)
      expect(line).toBe(whole.slice(0, at).split('\n').length - 1)
    }
  })
  await fc.assert(property, SEEDED)
})

test('a comment keeps its colour through the pieces that it spans', async () => {
  const pieces = ['/* one', 'two', 'const three']
  let lines = []
  for (const [index, code] of pieces.entries())
    lines = await colour({ code, before: pieces[index - 1] ?? '', hint: 'a.ts' })
  expect(lines).toEqual([[{ text: 'const three', color: 'var(--code-token-comment)' }]])
})

test('a listing is numbered only as far as its numbers run', () => {
  expect(readNumbered('     3\ta\n     4\t\n<clipped>\n    90\tz')).toEqual({
    code: 'a\n\n',
    firstLine: 3,
    lastLine: 4,
    rest: '<clipped>\n    90\tz',
  })
  expect(readNumbered('1\n2\n3')).toBeUndefined()
})

test('grep’s lines are sorted under their files, whatever those are called', () => {
  const hit = (line, text, isContext = false) => ({ line, text, isContext })
  expect(groupHits(['a', 'a-1-b', 'C:\\c'], 'a-1-near\na:2:x:3:y\n--\na-1-b:7:z\nC:\\c:4\n[cut]')).toEqual({
    files: [
      { path: 'a', matches: 1, hits: [hit(1, 'near', true), hit(2, 'x:3:y')] },
      { path: 'a-1-b', matches: 1, hits: [hit(7, 'z')] },
      { path: 'C:\\c', matches: 4, hits: [] },
    ],
    rest: '[cut]',
  })
  expect(groupHits(['only'], '5:x\r\n6-y').files[0].hits).toEqual([hit(5, 'x'), hit(6, 'y', true)])
})

test('binary output is drawn in ASCII, and text of any script, or in an old encoding, as it is', () => {
  const decoded = (bytes) => new TextDecoder().decode(bytes)
  const random = createRandom(1)
  const noise = decoded(Uint8Array.from(times(2000, () => random.int(0, 255))))
  expect(withoutNoise(`ELF${noise}`)).toMatch(/^ELF\p{ASCII}{1500,}$/u)
  const latin1 = decoded(Buffer.from('Le café était déjà fermé. '.repeat(10), 'latin1'))
  for (const text of [latin1, '合計が違います。'.repeat(20), '\ufffd é']) expect(withoutNoise(text)).toBe(text)
})
