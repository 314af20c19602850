// @vitest-environment happy-dom
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { createPoller } from '#renderer/features/changes/poller.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** A question that has just been asked, and takes a second each time. */
function start(live) {
  const ask = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 1000)))
  const onAnswer = vi.fn()
  const poller = createPoller({ ask, onAnswer, live })
  onTestFinished(poller.end)
  void poller.askNow()
  return { ask, onAnswer, poller }
}

test('whatever happens while a question is out leads to one more', async () => {
  const { ask, poller } = start(false)
  void poller.askNow()
  poller.askSoon()
  expect(ask).toHaveBeenCalledOnce()
  await vi.advanceTimersByTimeAsync(60_000)
  expect(ask).toHaveBeenCalledTimes(2)
})

test('a slow question is asked for a fifth of the time, and not heard once it has ended', async () => {
  const { ask, onAnswer, poller } = start(true)
  await vi.advanceTimersByTimeAsync(10_500)
  poller.end()
  await vi.advanceTimersByTimeAsync(60_000)
  expect([ask.mock.calls.length, onAnswer.mock.calls.length]).toEqual([3, 2])
})
