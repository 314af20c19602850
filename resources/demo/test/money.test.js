import assert from 'node:assert/strict'
import { test } from 'node:test'
import { format } from '../src/money.js'

test('an amount always shows its cents', () => {
  assert.equal(format(500), '$5.00')
})
