import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fitOnScreen, readPlacement } from '#main/desktop/placement.ts'
import { scratchFolder } from '../../support/scratch.ts'

const laptop = { x: 0, y: 24, width: 1440, height: 876 }
const monitor = { x: -2560, y: 0, width: 2560, height: 1440 }
const onMonitor = { x: -2000, y: 100, width: 1800, height: 1200 }

test('a window stays on its screen, or comes to the primary one once that is gone', () => {
  expect(fitOnScreen(onMonitor, laptop, [laptop, monitor])).toEqual(onMonitor)
  expect(fitOnScreen(onMonitor, laptop, [laptop])).toEqual(laptop)
})

test('any window ends up wholly on one screen', async () => {
  const [place, size] = [fc.integer({ min: -9000, max: 9000 }), fc.integer({ min: 1, max: 9000 })]
  const inside = (a, b) =>
    a.x >= b.x && a.y >= b.y && a.x + a.width <= b.x + b.width && a.y + a.height <= b.y + b.height
  await fc.assert(
    fc.property(fc.record({ x: place, y: place, width: size, height: size }), (bounds) =>
      [laptop, monitor].some((screen) => inside(fitOnScreen(bounds, laptop, [laptop, monitor]), screen)),
    ),
    { seed: 1 },
  )
})

test.each([
  ['sound', { bounds: laptop, maximized: true }, { bounds: laptop, maximized: true }],
  ['without a size', { bounds: { ...laptop, width: 0 } }, undefined],
  ['in words', { bounds: { ...laptop, x: '0' } }, undefined],
  ['null', null, undefined],
])('a saved place that is %s', (_, saved, read) => {
  const file = join(scratchFolder(), 'window.json')
  writeFileSync(file, JSON.stringify(saved))
  expect(readPlacement(file)).toEqual(read)
})
