import { expect, test } from 'vitest'
import { createReadPace } from '#main/host/processes/read-pace.ts'

/** Reads `count` writes as the relay would, on a clock of its own. Gives each read's size in writes, and its delay. */
function readsOf({ count, everyMs, bytes = 200, isWatched = true }) {
  const restAfter = createReadPace()
  const reads = []
  for (let next = 0, now = 0; next < count; ) {
    now = Math.max(now, next * everyMs)
    const writes = Math.min(count, Math.floor(now / everyMs) + 1) - next
    reads.push({ writes, delay: now - next * everyMs })
    next += writes
    now += restAfter(writes * bytes, now, { isWatched, lastInputAt: 0 })
  }
  return reads
}

const WATCHED = { isWatched: true, lastInputAt: 0 }

const longestDelay = (reads) => Math.max(...reads.map(({ delay }) => delay))

test('a fast stream is read several writes at a time, none later than a frame', () => {
  const reads = readsOf({ count: 2000, everyMs: 5 })
  expect(reads.length).toBeLessThan(2000 / 3)
  expect(longestDelay(reads)).toBeLessThanOrEqual(16)
})

test('one that nobody watches is read about ten times a second', () => {
  const reads = readsOf({ count: 2000, everyMs: 5, isWatched: false })
  expect(reads.length).toBeLessThan(160)
  expect(longestDelay(reads)).toBeLessThanOrEqual(100)
})

test.each([
  ['a stream slower than the frames', { count: 200, everyMs: 20 }],
  ['a short exchange', { count: 20, everyMs: 2 }],
  ['a flood of large writes', { count: 2000, everyMs: 1, bytes: 65_536 }],
])('%s never waits', (_, writes) => {
  expect(longestDelay(readsOf(writes))).toBe(0)
})

test.each([true, false])('a flood of small writes is seldom held up (watched: %s)', (isWatched) => {
  const reads = readsOf({ count: 80_000, everyMs: 0.125, isWatched })
  const held = reads.reduce((sum, { delay }) => sum + delay, 0)
  expect(held).toBeLessThan(0.15 * 80_000 * 0.125)
})

test('after a pause, a stream is read at once again', () => {
  const restAfter = createReadPace()
  const rests = Array.from({ length: 30 }, (_, read) => restAfter(200, read * 5, WATCHED))
  expect(rests.at(-1)).toBe(16)
  expect(restAfter(200, 1000, WATCHED)).toBe(0)
})

test('an answer to the agent ends the rests, so the exchange that follows does not wait', () => {
  const restAfter = createReadPace()
  let now = 0
  while (now < 1000) now += 5 + restAfter(200, now, { isWatched: false, lastInputAt: 0 })
  expect(restAfter(200, now, { isWatched: false, lastInputAt: now - 1 })).toBe(0)
})
