import { expect, test } from 'vitest'
import { fail, ok } from '#core/result.ts'
import { mergeSearches } from '#main/client/routing/merged-search.ts'

const found = { next: async () => ok({ hits: [{ session: 'here' }], done: true }) }
const broken = { host: 'devbox', next: async () => fail('This search was interrupted.', 'not-found') }

test('a host whose search fails is named, and the others’ hits still come', async () => {
  expect((await mergeSearches([found, broken])(10)).value).toEqual({
    hits: [{ session: 'here' }],
    done: true,
    problems: ['The search of devbox stopped. This search was interrupted.'],
  })
  expect((await mergeSearches([broken])(10)).error).toBe('This search was interrupted.')
})
