import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { NO_BLOCKS, readBlocks } from '#renderer/visualizers/markdown/blocks.ts'

const tokensOf = ({ settled, open }) => [...settled, ...open].filter(({ type }) => type !== 'space')
const PIECES = [
  '# Title\n',
  '### Part\n',
  'Some *text* here',
  '\n',
  '\n\n',
  '\r\n',
  '- item\n',
  '1. one\n',
  '  - inner\n',
  '```js\n',
  '```\n',
  '> quote\n',
  '| a | b |\n|---|---|\n',
  '| 1 | 2 |\n',
  '---\n',
  '$$\n',
  '$$x$$',
  '\\[ y \\]\n',
  '[link][r] ',
  '[r]: https://a.example\n',
]

test('however a text is cut into deltas, its blocks are those of the whole', async () => {
  await fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...PIECES), { maxLength: 25, size: 'max' }),
      fc.integer({ min: 1, max: 9 }),
      (pieces, step) => {
        const text = pieces.join('')
        let blocks = NO_BLOCKS
        for (let at = step; at < text.length + step; at += step) blocks = readBlocks(text.slice(0, at), blocks)
        expect(tokensOf(blocks)).toEqual(tokensOf(readBlocks(text, NO_BLOCKS)))
      },
    ),
    { seed: 1, numRuns: 400 },
  )
})

test.each([
  ['$$a^2$$', ['a^2']],
  ['So:\r\n$$\r\na - b\r\n- c\r\n$$\r\nand on', ['a - b\n- c']],
  ['\\[ x \\]\n\n```math\ny\n```', ['x', 'y']],
  ['It costs $$5 or $$6, and `kill $$` ends it', []],
  ['$$ is the pid\n\nas is $$', []],
  ['```sh\n$$a$$\n```', []],
])('%j has the formulas %j', (text, formulas) => {
  const math = tokensOf(readBlocks(text, NO_BLOCKS)).filter(({ lang }) => lang === 'math')
  expect(math.map((token) => token.text)).toEqual(formulas)
})

test('a delta after 200 kB reads only the last blocks again', () => {
  const before = readBlocks('A paragraph of text.\n\n'.repeat(10_000), NO_BLOCKS)
  const after = readBlocks(`${before.text}More`, before)
  expect(after.settled[0]).toBe(before.settled[0])
  expect(before.text.length - before.openFrom).toBeLessThan(50)
})

test.each(['>'.repeat(50_000), '*a '.repeat(100_000), '['.repeat(100_000)].map((text) => ({ text })))(
  'hostile text %# is kept whole',
  ({ text }) => {
    expect(
      tokensOf(readBlocks(text, NO_BLOCKS))
        .map(({ raw }) => raw)
        .join(''),
    ).toBe(text)
  },
)

test('a long table is left unread, and ends where its rows end', () => {
  const [head, rows] = ['| a | b |\n|---|--:|\n', '| 1 | 2 |\n'.repeat(1000)]
  const kindsOf = (text) => tokensOf(readBlocks(text, NO_BLOCKS))
  expect(kindsOf(`Before\n${head}${rows}# After`)).toMatchObject([
    { type: 'paragraph' },
    { type: 'long-table', head, rows },
    { type: 'heading' },
  ])
  expect(kindsOf(head + rows.slice(0, 1000))).toMatchObject([{ type: 'table' }])
  expect(kindsOf(`| a | b |\n|---|\n${rows}`), 'its columns do not match').toMatchObject([{ type: 'paragraph' }])
})

test('quotes deeper than any prose stay as they were written', () => {
  let [token] = tokensOf(readBlocks(`${'>'.repeat(20)} Deep`, NO_BLOCKS))
  while (token.type === 'blockquote') token = token.tokens[0]
  expect(token).toMatchObject({ type: 'html', raw: `${'>'.repeat(8)} Deep` })
})
