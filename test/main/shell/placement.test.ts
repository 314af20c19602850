import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fitOnScreen } from '#main/shell/placement.ts'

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
