// @vitest-environment happy-dom
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { createPoller } from '#renderer/state/poller.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

/** A question that has just been asked, and takes a second each time. */
function start(isDue) {
  const ask = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 1000)))
  const onAnswer = vi.fn()
  const poller = createPoller({ ask, onAnswer, isDue })
  onTestFinished(poller.end)
  void poller.askNow()
  return { ask, onAnswer, poller }
}

test('whatever happens while a question is out leads to one more', async () => {
  const { ask, poller } = start()
  void poller.askNow()
  poller.askSoon()
  expect(ask).toHaveBeenCalledOnce()
  await vi.advanceTimersByTimeAsync(60_000)
  expect(ask).toHaveBeenCalledTimes(2)
})

test('a slow question is asked for a fifth of the time, and not heard once it has ended', async () => {
  const { ask, onAnswer, poller } = start(async () => true)
  await vi.advanceTimersByTimeAsync(10_500)
  poller.end()
  await vi.advanceTimersByTimeAsync(60_000)
  expect([ask.mock.calls.length, onAnswer.mock.calls.length]).toEqual([3, 2])
})

test('while nothing changes it is not asked again, until the user comes back from another program', async () => {
  const isDue = vi.fn(async () => false)
  const { ask } = start(isDue)
  await vi.advanceTimersByTimeAsync(60_000)
  expect(ask).toHaveBeenCalledOnce()
  isDue.mockResolvedValueOnce(true)
  await vi.advanceTimersByTimeAsync(60_000)
  expect(ask).toHaveBeenCalledTimes(2)
  dispatchEvent(new Event('focus'))
  expect(ask).toHaveBeenCalledTimes(3)
})

test('a failed answer is asked for again, although nothing changes', async () => {
  const ask = vi.fn().mockResolvedValueOnce('failed').mockResolvedValue('good')
  const poller = createPoller({ ask, isDue: async () => false, isFailure: (answer) => answer === 'failed' })
  onTestFinished(poller.end)
  await poller.askNow()
  await vi.advanceTimersByTimeAsync(60_000)
  expect(ask).toHaveBeenCalledTimes(2)
})
