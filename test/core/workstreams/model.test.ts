import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { advance, MAX_REPAIRS, revise } from '#core/workstreams/batch.ts'
import { present } from '#core/workstreams/present.ts'
import { afterRestart, toStart } from '#core/workstreams/schedule.ts'

const NOTHING_LIVE = {
  standingOf: () => undefined,
  pullRequestOf: () => undefined,
  stepOf: () => undefined,
  sessionOf: () => undefined,
}
const CHECK_FAILED = { type: 'check-failed', feedback: 'Mend it.', problem: 'It still fails.' }
const SUCCESS = { preparing: 'prepared', working: 'worked', merging: 'merged' }

const batchOf = (needs, atOnce = 1) => ({
  specsFolder: '/specs',
  options: { atOnce, review: false },
  workstreams: needs.map((dependsOn, at) => ({
    spec: { id: String(at), body: 'Build.', dependsOn },
    phase: 'queued',
    repairs: 0,
    sideSessions: [],
  })),
})

test('in any order of events, a run keeps its limit and its dependencies, and a failure holds only dependents', async () => {
  const graph = fc
    .array(fc.array(fc.nat(), { maxLength: 2 }), { minLength: 1, maxLength: 8 })
    .map((all) => all.map((picks, at) => (at === 0 ? [] : picks.map((pick) => String(pick % at)))))
  const property = fc.property(
    graph,
    fc.integer({ min: 1, max: 4 }),
    fc.nat(9),
    fc.array(fc.nat(), { minLength: 40, maxLength: 80 }),
    (needs, atOnce, bad, [...dice]) => {
      let batch = batchOf(needs, atOnce)
      const active = new Set()
      const merges = []
      const apply = (id, event) => batch.workstreams.splice(id, 1, advance(batch.workstreams[id], event, batch, 0))

      for (;;) {
        for (const { spec, phase } of toStart(batch, active)) {
          expect(merges).toEqual(expect.arrayContaining(spec.dependsOn))
          if (phase === 'queued') apply(spec.id, { type: 'started' })
          active.add(spec.id)
        }
        // A merge that is retried waits for no place: merges have a queue of their own.
        const building = [...active].filter((each) => batch.workstreams[each].phase !== 'merging')
        expect(building.length).toBeLessThanOrEqual(atOnce)
        if (active.size === 0) break
        const id = [...active][(dice.pop() ?? 0) % active.size]
        const { phase } = batch.workstreams[id]
        active.delete(id)
        if ((dice.pop() ?? 0) % 13 === 5) {
          active.clear()
          batch = afterRestart(JSON.parse(JSON.stringify(batch)))
          expect(toStart(batch, active)).toEqual([])
          for (const { spec } of batch.workstreams) apply(spec.id, { type: 'retried' })
        } else if (phase === 'merging' && id === String(bad)) apply(id, CHECK_FAILED)
        else {
          if (phase === 'merging') merges.push(id)
          apply(id, { type: SUCCESS[phase] })
        }
      }

      const dependsOnBad = (id) => needs[id].some((needed) => needed === String(bad) || dependsOnBad(needed))
      const expected = needs.map((_, at) => (at === bad ? 'failed' : dependsOnBad(at) ? 'held' : 'merged'))
      expect(present(batch, NOTHING_LIVE).workstreams.map(({ state }) => state)).toEqual(expected)
      expect(new Set(merges).size).toBe(merges.length)
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 200 })
})

test('a retry checks finished work again, unless its spec has changed', () => {
  const batch = batchOf([[]])
  const failed = advance({ ...batch.workstreams[0], phase: 'merging', repairs: MAX_REPAIRS }, CHECK_FAILED, batch, 5)
  expect(failed).toMatchObject({ halt: { kind: 'failed' }, endedAt: 5 })
  const retried = (spec) => advance(revise(failed, { ...failed.spec, ...spec }), { type: 'retried' }, batch, 6)
  expect(retried({ verify: 'true' })).toMatchObject({
    phase: 'merging',
    repairs: 0,
    halt: undefined,
    endedAt: undefined,
  })
  expect(retried({ body: 'Build more.' }).phase).toBe('working')
})
