import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { withReplacedText } from '#main/host/sessions/replaced-text.ts'
import { firstChangedLine } from '#renderer/visualizers/file-editor/first-change.ts'
import { scratchFolder } from '../../support/scratch.ts'

const LETTERS = [...'abcdefghij'].map((letter) => `${letter}\n`).join('')

async function shown(text, ...edits) {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'file'), text)
  const changes = edits.map(([old_text, new_text]) => ({ path: 'file', change: 'update', old_text, new_text }))
  return (await withReplacedText({ kind: 'edit', changes }, folder)).changes
}

test.each([
  ['LF', LETTERS],
  ['CRLF', LETTERS.replaceAll('\n', '\r\n')],
])('an edit of a file with %s that awaits approval has its context and its place', async (_, text) => {
  const [first, second] = await shown(text, ['e\nf', 'E\n$&\nF'], ['j\n', ''])
  expect(first).toMatchObject({
    first_line: 2,
    old_text: 'b\nc\nd\ne\nf\ng\nh\ni\n',
    new_text: 'b\nc\nd\nE\n$&\nF\ng\nh\ni\n',
  })
  expect(second).toMatchObject({ first_line: 8, old_text: 'g\nh\ni\nj\n', new_text: 'g\nh\ni\n' })
  expect([first, second].map((change) => firstChangedLine(change, change.first_line))).toEqual([5, 11])
})

test('a snippet that is in no place, or in two, is given no line numbers', async () => {
  for (const snippet of ['x', 'a']) {
    expect(await shown('a\na\n', [snippet, 'b'])).toEqual([
      { path: 'file', change: 'update', old_text: snippet, new_text: 'b' },
    ])
  }
})

test('a patch opens at its first changed line, below its context', () => {
  expect(firstChangedLine({ diff: '@@ -9,5 +9,5 @@ total\n a\r\n\n c\n-d\n+D\n e\n' }, undefined)).toBe(12)
})
