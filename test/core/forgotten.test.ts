import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isForgotten } from '#core/changes/forgotten.ts'

test('after any rewinds and undos, what is forgotten is what an agent that forks would have lost', () =>
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(), { freq: 2 }), { maxLength: 30 }), (steps) => {
      const ids = steps.map((_, index) => `${index}.0`)
      const jumps = []
      const memoryBefore = []
      let memory = []
      for (const [index, step] of steps.entries()) {
        memoryBefore.push(memory)
        if (step !== null && index > 0) {
          jumps.push({ to: ids[step % index], at: ids[index] })
          memory = memoryBefore[step % index]
        }
        memory = [...memory, ids[index]]
      }
      expect(ids.filter((id) => !isForgotten(jumps, id))).toEqual(memory)
    }),
    { seed: 7 },
  ))
