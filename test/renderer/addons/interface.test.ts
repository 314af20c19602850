// @vitest-environment happy-dom
import { expect, test, vi } from 'vitest'
import { NO_ENTRY, VISUALIZER_EXPORTS } from '#core/addons/interface.ts'
import { runAddon } from '#renderer/features/addons/run-addon.ts'
import * as visualizers from '#renderer/visualizers/public.ts'

vi.mock('#renderer/state/bridge.ts', () => ({ bridge: { on: () => () => {} } }))

test('the compiler checks an addon against what the window offers and asks for', async () => {
  expect(VISUALIZER_EXPORTS.toSorted()).toEqual(Object.keys(visualizers).sort())
  await expect(runAddon({}, {})).rejects.toHaveProperty('message', NO_ENTRY)
})
