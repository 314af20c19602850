import { expect, test } from 'vitest'
import { overlap } from '#main/host/projects/changes/lanes.ts'

test.each([
  ['/shop', '/shop', true],
  ['/shop', '/shop/cart', true],
  ['/', '/shop', true],
  ['/shop', '/shopping', false],
])('that %s and %s have files in common is %s', (a, b, expected) => {
  expect([overlap(a, b), overlap(b, a)]).toEqual([expected, expected])
})
