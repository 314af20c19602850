import { expect, test } from 'vitest'
import { reviewPrompt } from '#core/changes/comments.ts'
import { MAX_FINDINGS, placeFindings } from '#core/changes/opinion.ts'
import { createRandom, times } from '../support/workload/random.ts'

const files = new Map([
  ['src/a.ts', 'one\r\ntwo\r\n'],
  ['b/own.ts', 'own\n'],
  ['picture.png', undefined],
])
const reviewed = { folder: '/home/shop', files }

test.each(['src/a.ts', './src/a.ts', 'b/src/a.ts', '/home/shop/src/a.ts', 'src\\a.ts', ' src/a.ts:2:7'])(
  'a finding in %j is at its line',
  (path) => {
    expect(placeFindings([{ path, line: 2, text: 'No.' }], reviewed)).toEqual([
      { path: 'src/a.ts', line: 2, code: 'two', text: 'No.' },
    ])
  },
)

test('no finding that says something is lost, and none gets a line that is not its own', () => {
  const random = createRandom(22)
  for (let round = 0; round < 200; round++) {
    const reported = times(random.int(0, MAX_FINDINGS), (index) => ({
      path: random.pick([...files.keys(), '', '../other', '__proto__', random.hex(5)]),
      line: random.pick([null, -1, 0, 1, 2, 1.5, 1e300, random.int(1, 9)]),
      text: `Finding ${index}`,
    }))
    const placed = placeFindings(reported, reviewed)
    expect(placed.map(({ path, text }) => [path, text])).toEqual(reported.map(({ path, text }) => [path, text]))
    for (const { path, line, code } of placed)
      expect(code).toBe(line && files.get(path)?.split('\r\n').join('\n').split('\n')[line - 1])
  }
})

test('a comment on a whole file names no line', () => {
  expect(reviewPrompt([{ path: 'a.ts', side: 'new', line: 0, code: '', text: 'Test it.' }])).toMatch(
    /\n\na\.ts\nTest it\.$/,
  )
})
