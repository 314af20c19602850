import { expect, test } from 'vitest'
import { lastIn, numberOf, step } from '#renderer/features/search/steps.ts'

const hits = [
  { item: '10.0', matches: 2 },
  { item: '9.1', matches: 1 },
  { item: '2.0', matches: 3 },
]

function walk(way, all) {
  let place = lastIn(hits[0])
  return Array.from({ length: 6 }, () => {
    place = step(place, way, hits, all) ?? place
    return numberOf(place, hits)
  })
}

test('the steps visit every match, and go round only when all are known', () => {
  expect(walk('earlier', true)).toEqual([2, 3, 4, 5, 6, 1])
  expect(walk('later', true)).toEqual([6, 5, 4, 3, 2, 1])
  expect(walk('earlier', false)).toEqual([2, 3, 4, 5, 6, 6])
})

test('a hit that the search has not come to has no number, but has neighbours', () => {
  const place = { hit: { item: '1.0', matches: 1 }, nth: 0 }
  expect(numberOf(place, hits)).toBeUndefined()
  expect(step(place, 'later', hits, false)).toEqual({ hit: hits[2], nth: 0 })
})
