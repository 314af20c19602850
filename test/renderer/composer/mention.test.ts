import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { matchCommands, mentionAt } from '#renderer/features/composer/mention.ts'

test.each([
  ['@', { sign: '@', start: 0, query: '' }],
  ['see (@src/a.ts', { sign: '@', start: 5, query: 'src/a.ts' }],
  ['one\n@pkg/@types', { sign: '@', start: 4, query: 'pkg/@types' }],
  ['me@example.com', undefined],
  ['@done ', undefined],
  ['/co', { sign: '/', start: 0, query: 'co' }],
  ['/usr/bin', undefined],
  ['see /co', undefined],
])('the mention at the end of %j', (text, mention) => {
  expect(mentionAt(text, text.length)).toEqual(mention)
})

test('a mention is exactly the text from its @ to the caret', async () => {
  const texts = fc.string({ unit: fc.constantFrom('@', ' ', 'a', '\n', '"', '(') })
  await fc.assert(
    fc.property(texts, fc.nat(), (text, place) => {
      const caret = place % (text.length + 1)
      const mention = mentionAt(text, caret)
      return !mention || text.slice(mention.start, caret) === `@${mention.query}`
    }),
    { seed: 1 },
  )
})

test('the very command comes first, then those that start with the query', () => {
  const commands = ['rerun', 'run-all', 'clear', 'run'].map((name) => ({ name }))
  expect(matchCommands(commands, 'Run').map(({ name }) => name)).toEqual(['run', 'run-all', 'rerun'])
})
