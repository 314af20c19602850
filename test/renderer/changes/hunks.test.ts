import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { withoutHunk } from '#core/changes/hunks.ts'
import { hunksOf } from '#renderer/visualizers/primitives/diff/hunks.ts'
import { readDiff } from '#renderer/visualizers/primitives/diff/read-diff.ts'

const SEEDED = { seed: 11, numRuns: 300 }
const textOf = (...lines) =>
  fc
    .tuple(fc.array(fc.constantFrom(...lines), { maxLength: 20 }), fc.constantFrom('', 'a', 'end'))
    .map(([some, last]) => some.join('') + last)
const hunksIn = (oldText, newText) =>
  hunksOf(readDiff({ oldText, newText, firstLine: 1 }).lines).map(({ hunk }) => hunk)

test('taking back every hunk that is drawn, from the last, gives the old text', async () => {
  const text = textOf('a\n', 'b\n', 'a\r\n', '\n', 'c\rd\n', '\uFEFFa\n')
  const property = fc.property(text, text, (before, after) => {
    const reverted = hunksIn(before, after).reduceRight((now, hunk) => withoutHunk(before, now, now, hunk), after)
    expect(reverted).toBe(before)
  })
  await fc.assert(property, SEEDED)
})

test('where git converts line ends, the lines that come back have those of the file', async () => {
  const text = textOf('a\n', 'b\n', 'c\n', '\n')
  const asCheckedOut = (stored) => stored.replaceAll('\n', '\r\n')
  const property = fc.property(text, text, (before, after) => {
    fc.pre(after.includes('\n'))
    for (const hunk of hunksIn(before, after)) {
      const stored = withoutHunk(before, after, after, hunk)
      expect(withoutHunk(before, after, asCheckedOut(after), hunk)).toBe(asCheckedOut(stored))
    }
  })
  await fc.assert(property, SEEDED)
})

test('a hunk that does not fit, or a file that a filter has rewritten, gives nothing', () => {
  const hunk = { old: { start: 0, count: 1 }, new: { start: 0, count: 2 } }
  expect(withoutHunk('a\n', 'b\n', 'b\n', hunk)).toBeUndefined()
  expect(withoutHunk('a\n', 'b\nc\n', 'b\nc\noutput\n', hunk)).toBeUndefined()
})
