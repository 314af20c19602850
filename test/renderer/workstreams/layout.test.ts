import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { CARD, layOut } from '#renderer/features/workstreams/layout.ts'

test('an edge that a longer way implies is left out, and so is a card with no edge', () => {
  const needs = { a: [], alone: [], b: ['a'], c: ['a', 'b'] }
  const { edges, corners } = layOut(Object.entries(needs).map(([id, dependsOn]) => ({ id, dependsOn })))
  expect(edges.map(({ from, to }) => from + to)).toEqual(['ab', 'bc'])
  expect([...corners.keys()]).toEqual(['a', 'b', 'c'])
})

test('in any graph, each card has a place of its own, to the right of all that it needs', async () => {
  const graphs = fc.array(fc.uniqueArray(fc.nat(11), { maxLength: 3 }), { maxLength: 12 })
  await fc.assert(
    fc.property(graphs, (lists) => {
      const nodes = lists.map((list, at) => ({ id: `${at}`, dependsOn: list.filter((n) => n < at).map(String) }))
      const { corners, width, height } = layOut(nodes)
      expect(new Set([...corners.values()].map(({ x, y }) => `${x} ${y}`)).size).toBe(corners.size)
      for (const { x, y } of corners.values()) expect(x + CARD.width <= width && y + CARD.height <= height).toBe(true)
      for (const { id, dependsOn } of nodes) {
        for (const needed of dependsOn) expect(corners.get(needed).x + CARD.width).toBeLessThan(corners.get(id).x)
      }
    }),
    { seed: 9 },
  )
})
