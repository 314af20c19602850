import { setImmediate as nextTask } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { createOutbox } from '#main/host/api/outbox.ts'

function stalled() {
  const reading = Promise.withResolvers()
  const delivered = []
  const outbox = createOutbox((_, payload) => {
    delivered.push(payload)
    return reading.promise
  })
  return { outbox, delivered, read: reading.resolve }
}

test('a client that stops reading is owed one event for each thing, and gets the newest', async () => {
  const { outbox, delivered, read } = stalled()
  for (let n = 0; n < 100_000; n++) outbox.send('session', n, `session ${n % 2}`)
  outbox.send('terminal', 'a')
  outbox.send('terminal', 'b')
  read()
  await nextTask()
  expect(delivered).toEqual([0, 99_999, 99_998, 'a', 'b'])
})

test('closing lets go of what waits', async () => {
  const { outbox, delivered, read } = stalled()
  for (const n of [1, 2]) outbox.send('session', n)
  outbox.close()
  read()
  outbox.send('session', 3)
  await nextTask()
  expect(delivered).toEqual([1])
})
