import { expect, test } from 'vitest'
import { formatWhen } from '#renderer/ui/format.ts'

const on = (day, hour) => new Date(2027, 0, day, hour, 40).getTime()

test('a time to come is told from the same weekday of another week', () => {
  const now = on(1, 9)
  expect(formatWhen(on(1, 11), now)).toMatch(/^at 11.40/)
  expect(formatWhen(on(4, 11), now)).toMatch(/^on \D+11.40/)
  expect(formatWhen(on(8, 7), now)).toMatch(/^on \D*8\D*$/)
  expect(formatWhen(Number.MAX_VALUE, now)).toBe('')
})
