import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { mentionAt } from '#renderer/composer/mention.ts'

test.each([
  ['@', { start: 0, query: '' }],
  ['see (@src/a.ts', { start: 5, query: 'src/a.ts' }],
  ['one\n@pkg/@types', { start: 4, query: 'pkg/@types' }],
  ['me@example.com', undefined],
  ['@done ', undefined],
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
