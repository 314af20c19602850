// @vitest-environment happy-dom
import { expect, onTestFinished, test, vi } from 'vitest'
import { bridge } from '#renderer/bridge.ts'
import { onNews, relayNews } from '#renderer/paging/news.ts'

vi.mock('#renderer/bridge.ts', () => ({ bridge: { on: vi.fn(), nextNews: vi.fn() } }))

test('news is shown at once, but asked for less often while the user types', async () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const shown = vi.fn()
  onNews('one', shown)
  relayNews()
  const [[, receive]] = bridge.on.mock.calls

  async function framesUntilAsked() {
    bridge.nextNews.mockClear()
    shown.mockClear()
    receive({ session: 'one', patches: [] })
    expect(shown).toHaveBeenCalledOnce()
    let frames = 0
    for (; bridge.nextNews.mock.calls.length === 0 && frames < 100; frames++) await vi.advanceTimersByTimeAsync(16)
    return frames
  }

  expect(await framesUntilAsked()).toBe(1)
  document.body.dispatchEvent(new Event('input'))
  expect(await framesUntilAsked()).toBe(4)
  await vi.advanceTimersByTimeAsync(1000)
  expect(await framesUntilAsked()).toBe(1)
})
