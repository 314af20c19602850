import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { TITLE_CHARS, titleFrom } from '#core/session/title.ts'
import { branchNameFor } from '#core/workstreams/names.ts'

test.each([
  [
    'The cart total is sometimes a cent off. Find out why.',
    'The cart total is sometimes a cent off',
    'cart-total-cent-off',
  ],
  ['Why is the checkout so slow? Profile it.', 'Why is the checkout so slow?', 'checkout-slow'],
  ['\ufeff# Gift cards\r\n\r\nLet people pay with one.', 'Gift cards', 'gift-cards'],
  ['Hi. Add tax, e.g. VAT, to src/cart.js', 'Hi. Add tax, e.g. VAT, to src/cart.js', 'hi-add-tax-e'],
  ['Move the orders to Postgres\r\n- first the schema', 'Move the orders to Postgres', 'move-orders-postgres'],
  ['修复购物车', '修复购物车', '修复购物车'],
  ['Do it', 'Do it', 'do-it'],
  ['!!!', '!!!', 'work'],
])('%j is titled “%s”, on the branch %s', (prompt, title, branch) => {
  expect([titleFrom(prompt), branchNameFor(titleFrom(prompt), [])]).toEqual([title, branch])
})

test('a branch’s name avoids those that git could not have beside it', () => {
  expect(branchNameFor('Fix', ['fix/login', 'Fix-2'])).toBe('fix-3')
  expect(branchNameFor('HEAD', [])).toBe('head-2')
})

test('any prompt gives a title on one line, and a name that git takes', async () => {
  const isTame = (prompt) => {
    const title = titleFrom(prompt)
    expect(title.length).toBeLessThanOrEqual(TITLE_CHARS)
    expect(title).not.toContain('\n')
    expect(branchNameFor(title, [])).toMatch(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}-]*$/u)
  }
  await fc.assert(fc.property(fc.string({ unit: 'binary', maxLength: 300 }), isTame), { seed: 1, numRuns: 500 })
})
