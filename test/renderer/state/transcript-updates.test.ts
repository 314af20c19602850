// @vitest-environment happy-dom
import { expect, onTestFinished, test, vi } from 'vitest'
import { bridge } from '#renderer/state/bridge.ts'
import { followTranscripts, onTranscriptUpdate } from '#renderer/state/transcript-updates.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: { on: vi.fn(), nextUpdates: vi.fn() } }))

test('news is shown at once, but asked for less often while the user types', async () => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const shown = vi.fn()
  onTranscriptUpdate('one', shown)
  followTranscripts()
  const [[, receive]] = bridge.on.mock.calls

  async function framesUntilAsked() {
    bridge.nextUpdates.mockClear()
    shown.mockClear()
    receive({ session: 'one', patches: [] })
    expect(shown).toHaveBeenCalledOnce()
    let frames = 0
    for (; bridge.nextUpdates.mock.calls.length === 0 && frames < 100; frames++) await vi.advanceTimersByTimeAsync(16)
    return frames
  }

  expect(await framesUntilAsked()).toBe(1)
  document.body.dispatchEvent(new Event('input'))
  expect(await framesUntilAsked()).toBe(4)
  await vi.advanceTimersByTimeAsync(1000)
  expect(await framesUntilAsked()).toBe(1)
})
