import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { arrange } from '#renderer/features/inbox/slots.ts'

const keysOf = (slots) => slots.map(({ item }) => item.key)

test('whatever comes and goes, held slots keep their places and each open item has one', async () => {
  const moments = fc.array(fc.shuffledSubarray([...'abcdef']))
  await fc.assert(
    fc.property(moments, fc.boolean(), (moments, held) => {
      let slots = []
      for (const keys of moments) {
        const kept = keysOf(slots).filter((key) => held || keys.includes(key))
        slots = arrange(
          slots,
          keys.map((key) => ({ key })),
          () => held,
        )
        expect(keysOf(slots)).toEqual([...new Set([...kept, ...keys])])
        expect(keysOf(slots.filter(({ settled }) => !settled)).sort()).toEqual(keys.toSorted())
      }
    }),
    { seed: 7 },
  )
})
