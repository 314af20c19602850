import { applyPatch, createPatch, diffArrays } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { layOut } from '#renderer/visualizers/primitives/diff/layout.ts'
import { readDiff } from '#renderer/visualizers/primitives/diff/read-diff.ts'

const SEEDED = { seed: 4, numRuns: 300 }
const someLines = fc.array(fc.constantFrom('a', 'b', 'c', '', '-- x', '++ y', '@@ z', 'only'), { maxLength: 25 })
const ended = (lines) => lines.map((line) => `${line}\n`).join('')
const someText = fc.tuple(someLines, fc.constantFrom('', 'end')).map(([lines, end]) => ended(lines) + end)
const shown = (source) => readDiff(source).lines.map(({ sign, text }) => sign + text)
const side = (lines, other) => lines.filter(({ sign }) => sign !== other && sign !== '@').map(({ text }) => text)

test('a comparison holds both texts, with as few changes as there can be', async () => {
  const property = fc.property(someLines, someLines, (before, after) => {
    const { lines } = readDiff({ oldText: ended(before), newText: ended(after) })
    expect([side(lines, '+'), side(lines, '-')]).toEqual([before, after])
    const kept = diffArrays(before, after).flatMap((part) => (part.added || part.removed ? [] : part.value))
    expect(lines.filter(({ sign }) => sign === ' ')).toHaveLength(kept.length)
  })
  await fc.assert(property, SEEDED)
})

test('what is copied is a patch that applies', async () => {
  const property = fc.property(someText, someText, (oldText, newText) => {
    fc.pre(oldText !== newText)
    expect(applyPatch(oldText, readDiff({ oldText, newText, firstLine: 1 }).patch)).toBe(newText)
  })
  await fc.assert(property, SEEDED)
})

test('the lines of a patch have the numbers that they have in the files', async () => {
  const property = fc.property(someLines, someLines, (before, after) => {
    const diff = createPatch('f', ended(before), ended(after), undefined, undefined, { context: 1 })
    fc.pre(diff.includes('\n@@ -'))
    for (const line of readDiff({ diff }).lines) {
      if (line.sign === ' ' || line.sign === '-') expect(before[line.old - 1]).toBe(line.text)
      if (line.sign === ' ' || line.sign === '+') expect(after[line.new - 1]).toBe(line.text)
    }
  })
  await fc.assert(property, SEEDED)
})

test('no layout hides or reorders a changed line', async () => {
  const property = fc.property(someText, someText, fc.boolean(), (oldText, newText, split) => {
    const { lines } = readDiff({ oldText, newText })
    const rows = layOut(lines, split, new Map()).flat()
    const texts = (cells, sign) => cells.filter((cell) => cell?.sign === sign).map(({ text }) => text)
    expect(
      texts(
        rows.map((row) => row.left),
        '-',
      ),
    ).toEqual(texts(lines, '-'))
    expect(
      texts(
        rows.map((row) => row.right),
        '+',
      ),
    ).toEqual(texts(lines, '+'))
  })
  await fc.assert(property, SEEDED)
})

test('a malformed patch loses no line, and gets no number that its header does not vouch for', () => {
  const { lines } = readDiff({ diff: '@@ -3 +3 @@\n-a\n+b\n+extra\nstray\n@@ def f\n-c\n' })
  expect(lines.map((line) => [line.text, line.old ?? line.new])).toEqual([
    ['a', 3],
    ['b', 3],
    ['extra', undefined],
    ['stray', undefined],
    ['@@ def f', undefined],
    ['c', undefined],
  ])
})

test('CRLF reads like LF, unless the line ends are the change', () => {
  expect(shown({ oldText: 'a\r\nb', newText: 'a\r\nc' })).toEqual([' a', '-b', '+c'])
  expect(shown({ oldText: 'a\r\nb\r\n', newText: 'a\r\nb\n' })).toEqual([' a\r', '-b\r', '+b'])
})

test('a huge line is laid out in parts that add up to it', () => {
  const newText = `x${'😀'.repeat(10_000)}`
  const chunks = layOut(readDiff({ oldText: '', newText }).lines, false, new Map())
  const parts = chunks.flat().map(({ right }) => right.text)
  expect(chunks.length).toBeGreaterThan(4)
  expect(parts.every((part) => part.isWellFormed())).toBe(true)
  expect(parts.join('')).toBe(newText)
})

test('a file with every other line changed is still compared line by line', () => {
  const before = Array.from({ length: 50_000 }, (_, index) => `line ${index}`)
  const after = before.map((line, index) => (index % 2 ? `${line};` : line))
  const { lines } = readDiff({ oldText: ended(before), newText: ended(after) })
  expect(lines.filter(({ sign }) => sign === ' ')).toHaveLength(25_000)
})

test('a shuffle too costly to compare is shown as replaced, between the ends that stay', () => {
  const middle = Array.from({ length: 2600 }, (_, index) => `line ${index}`)
  const [before, after] = [middle, middle.toReversed()].map((lines) => ['first', ...lines, 'last'])
  const { lines } = readDiff({ oldText: ended(before), newText: ended(after) })
  expect([side(lines, '+'), side(lines, '-')]).toEqual([before, after])
  expect(lines.filter(({ sign }) => sign === ' ').map(({ text }) => text)).toEqual(['first', 'last'])
})
