// @vitest-environment happy-dom
import { expect, test, vi } from 'vitest'
import { preloadPalette } from '#renderer/app/commands.ts'

const loaded = vi.hoisted(() => vi.fn(() => ({})))
vi.mock('#renderer/features/palette/palette.tsx', () => loaded())

test('the palette is loaded unasked, once the launch is over and the page is idle', async () => {
  vi.useFakeTimers()
  const whenIdle = vi.fn()
  vi.stubGlobal('requestIdleCallback', whenIdle)
  preloadPalette()
  vi.advanceTimersByTime(1000)
  expect(whenIdle).not.toHaveBeenCalled()
  vi.runAllTimers()
  expect(loaded).not.toHaveBeenCalled()
  whenIdle.mock.lastCall[0]()
  await vi.dynamicImportSettled()
  expect(loaded).toHaveBeenCalledOnce()
})
