import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { findPaths, readLinkTarget, readReference } from '#core/files/paths-in-text.ts'

const SEEDED = { seed: 5, numRuns: 300 }
const found = (text) => findPaths(text).map(({ path, line }) => (line ? `${path} ${line}` : path))

test.each([
  ['See src/cart.js:5.', ['src/cart.js 5']],
  ['cart.js:5:3: error', ['cart.js 5']],
  ['at total (/work/src/cart.js:12:7)', ['/work/src/cart.js 12']],
  ['src/a.ts(4,9): error TS2345', ['src/a.ts 4']],
  ['File "app/main.py", line 31, in run', ['app/main.py 31']],
  [String.raw`C:\work\cart.js:5`, [String.raw`C:\work\cart.js 5`]],
  ['Edit ./a/b.md#L3-L9 and docs/café.md.', ['./a/b.md 3', 'docs/café.md']],
  ['修正はsrc/cart.js:5にあります', ['src/cart.js 5']],
  ['https://example.com/a/b.js:80 e.g. Math.round at 12:30, 1.5:2', []],
])('%j names %j', (text, paths) => {
  expect(found(text)).toEqual(paths)
})

test('a path is found with its line, whatever stands around it', async () => {
  const name = fc.stringMatching(/^[a-zé_][a-z0-9_-]{0,6}$/)
  const path = fc
    .tuple(fc.array(name, { maxLength: 3 }), name)
    .map(([folders, file]) => `${[...folders, file].join('/')}.ts`)
  const around = fc.constantFrom(['', ''], ['in ', '.'], ['(', ')'], ['“', '”,'], ['a\n', '\tb'], ['[', ']: x'])
  const property = fc.property(path, fc.integer({ min: 1, max: 99_999 }), around, (path, line, [before, after]) => {
    const whole = `${path}:${line}`
    expect(findPaths(before + whole + after)).toEqual([
      { path, line, start: before.length, end: before.length + whole.length },
    ])
    expect([readReference(whole), readLinkTarget(`${encodeURI(path)}#L${line}`)]).toEqual([
      { path, line },
      { path, line },
    ])
  })
  await fc.assert(property, SEEDED)
})

test('in any text, the paths are in order, apart, and where they are said to be', async () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '.', '/', '\\', ':', '1', '#L', '(', ')', ' ', '-', '😀'),
    maxLength: 40,
    size: 'max',
  })
  const property = fc.property(text, (text) => {
    let passed = 0
    for (const { path, start, end } of findPaths(text)) {
      expect([start >= passed, text.slice(start, end).startsWith(path)]).toEqual([true, true])
      passed = end
    }
  })
  await fc.assert(property, SEEDED)
})

test.each([
  ['file:///work/my%20notes.md#L4', { path: '/work/my notes.md', line: 4 }],
  ['docs/guide.md#set-up', { path: 'docs/guide.md' }],
  ['100%.md', { path: '100%.md' }],
  ['Makefile', { path: 'Makefile' }],
  ['#heading', undefined],
  ['vscode://file/a.ts', undefined],
  ['a%00.ts', undefined],
])('a link to %j leads to %j', (address, file) => {
  expect(readLinkTarget(address)).toEqual(file)
})
