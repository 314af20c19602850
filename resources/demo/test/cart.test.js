import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from '../src/cart/total.js'
import { receipt } from '../src/receipt.js'

const mugs = { name: 'Mug', cents: 1999, quantity: 3 }

test('an empty cart costs nothing', () => {
  assert.equal(total([], 0.0825), 0)
})

test('a receipt lists each line and the total', () => {
  assert.equal(receipt([mugs], 0), '3 × Mug  $59.97\nTotal  $59.97')
})

test('three items at 19.99 with 8.25% tax', () => {
  assert.equal(total([mugs], 0.0825), 6492)
})
