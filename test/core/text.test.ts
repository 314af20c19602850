import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { joinWords, splitWords } from '#core/command-words.ts'
import { isWebLink } from '#core/links.ts'
import { head, oneLine, tail } from '#core/text.ts'

test('no cut splits a character', async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('a', ' ', '🚀', '日') }),
      fc.integer({ min: 2, max: 12 }),
      (text, limit) => {
        for (const cut of [head(text, limit), tail(text, limit), oneLine(text, limit)]) {
          expect(cut.isWellFormed()).toBe(true)
          expect(cut.length).toBeLessThanOrEqual(limit)
        }
      },
    ),
    { seed: 1 },
  )
})

test('a text on one line says when it was cut', () => {
  expect(oneLine('  a\n\n b ', 10)).toBe('a b')
  expect(oneLine(`ls${' '.repeat(500)}&& more`, 10)).toBe('ls…')
})

test.each([
  ['node  agent.js', ['node', 'agent.js']],
  ['"C:\\Program Files\\a.exe" --x=\'a b\' ""', ['C:\\Program Files\\a.exe', '--x=a b', '']],
  ["sh -c 'a | b'", ['sh', '-c', 'a | b']],
])('%s splits into words', (line, words) => expect(splitWords(line)).toEqual({ ok: true, value: words }))

test.each([
  ['a "b', /never closed/],
  ['a | b', /needs a shell/],
  ['a 2>&1', /needs a shell/],
])('%s is refused', (line, error) => expect(splitWords(line).error).toMatch(error))

test('joined words split into the same words', async () => {
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '\\', '|', '>') })
  await fc.assert(
    fc.property(fc.array(word), (words) => void expect(splitWords(joinWords(words)).value).toEqual(words)),
    { seed: 1, numRuns: 500 },
  )
})

test('only web and mail links may leave the app', () => {
  expect(['https://a.example/x', 'HTTP://a', 'mailto:a@b'].filter(isWebLink)).toHaveLength(3)
  expect(
    ['javascript:alert(1)', 'file:///etc/passwd', ' https://a', 'smb://a', 'https://a\nb', 'a.md'].filter(isWebLink),
  ).toEqual([])
})
