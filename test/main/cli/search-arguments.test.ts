import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { parseArguments } from '#main/cli/arguments.ts'

const parse = (...args) => parseArguments(['search', ...args], '/work')

test('words are one phrase, and filters are read as people type them', () => {
  expect(parse('--kind', 'Diff, path', '--kind=diff', '--folder=shop/', '--limit=0', '--', 'push', '--force')).toEqual({
    command: 'search',
    json: false,
    request: {
      query: { text: 'push --force', kinds: ['diff', 'path'], folder: resolve('/work/shop') },
      limit: Number.POSITIVE_INFINITY,
      offset: 0,
    },
  })
})

test.each([
  [[], 'missing required argument'],
  [[''], 'is empty'],
  [['x'.repeat(10_001)], 'more than 10000'],
  [['x', '--kind', 'diffs'], 'Choose from: prompt'],
  [['x', '--limit', '-1'], 'whole number'],
  [['x', '--folder', ''], 'is empty'],
])('wrong usage %# is named', (args, message) => {
  expect(parse(...args)).toMatchObject({ command: 'print', code: 2, text: expect.stringContaining(message) })
})
