import { once } from 'node:events'
import { expect, onTestFinished, test, vi } from 'vitest'
import { deadlineSignal, startDeadline } from '#adapters/deadline.ts'

test('a deadline expires on time, and once, unless it is called off', () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const [expire, calledOff] = [vi.fn(), vi.fn()]
  startDeadline(60_000, expire)
  const callOff = startDeadline(60_000, calledOff)
  vi.advanceTimersByTime(59_999)
  expect(expire).not.toHaveBeenCalled()
  callOff()
  vi.advanceTimersByTime(1)
  expect(expire).toHaveBeenCalledOnce()
  vi.runAllTimers()
  expect([expire.mock.calls.length, calledOff.mock.calls.length]).toEqual([1, 0])
})

test('time in which nothing ran does not use a deadline up', async () => {
  const expired = Promise.withResolvers()
  const expire = vi.fn(expired.resolve)
  startDeadline(20, expire)
  const signal = deadlineSignal(20)
  const plain = AbortSignal.timeout(30)
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60)
  await once(plain, 'abort')
  expect([expire.mock.calls.length, signal.aborted]).toEqual([0, false])
  await Promise.all([expired.promise, once(signal, 'abort')])
  expect(signal.reason.name).toBe('TimeoutError')
})
