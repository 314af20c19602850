import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createJsonScanner } from '#main/host/history/import/json-scanner.ts'

function scan(text, { step = text.length * 4, maxBytes = 1e6 } = {}) {
  const scanner = createJsonScanner(maxBytes)
  const bytes = Buffer.from(text)
  const pieces = []
  for (let at = 0; at < bytes.length; at += step) pieces.push(...scanner.push(bytes.subarray(at, at + step)))
  return [...pieces, ...scanner.end()].map(({ line, flaw, bytes }) => [line, flaw ?? bytes.toString()])
}

const objects = fc.array(
  fc.dictionary(fc.string({ unit: 'grapheme' }), fc.jsonValue({ maxDepth: 3 }), { minKeys: 1 }),
  { minLength: 1, maxLength: 5 },
)
const each = (indent, separator) => (values) =>
  values.map((value) => JSON.stringify(value, null, indent)).join(separator)
const LAYOUTS = [
  each(0, '\n'),
  each(0, ''),
  each(0, '\r\n\r\n \ufeff'),
  each(2, '\n'),
  each('\t', ''),
  (values) => each(1, '\n')(values).replace(/^ +/gm, ''),
  (values) => JSON.stringify(values),
  (values) => JSON.stringify(values, null, 4),
  (values) => `[${each(2, ', ')(values)}]`,
]

test('every layout gives the same objects, however the bytes arrive', async () => {
  await fc.assert(
    fc.property(objects, fc.constantFrom(...LAYOUTS), fc.integer({ min: 1, max: 40 }), (values, layout, step) => {
      expect(JSON.stringify(scan(layout(values), { step }).map(([, text]) => JSON.parse(text)))).toBe(
        JSON.stringify(values),
      )
    }),
    { seed: 3, numRuns: 400 },
  )
})

test('an object that is torn anywhere costs only itself', async () => {
  await fc.assert(
    fc.property(objects, fc.nat(), fc.constantFrom(0, 2), ([value], cut, indent) => {
      const [whole, good] = [value, { a: 1 }].map((object) => JSON.stringify(object, null, indent))
      const torn = whole.slice(0, 1 + (cut % (whole.length - 1)))
      expect(scan([good, torn, good].join('\n')).map(([, text]) => text)).toEqual([good, 'torn', good])
    }),
    { seed: 3, numRuns: 400 },
  )
})

test('flaws are given once, with their line', () => {
  expect(scan('[INFO] {"no":1}\n\n{"a":1}\n{"b":"x\n{"c":3} oops {\n{"d"')).toEqual([
    [1, 'not-json'],
    [3, '{"a":1}'],
    [4, 'torn'],
    [5, '{"c":3}'],
    [5, 'not-json'],
    [6, 'torn'],
  ])
})

test('the limit is on an object, not on the array that holds it', () => {
  expect(scan(`[{"a":"123"},{"a":"1234"},{"b":1},{"b":2}]`, { maxBytes: 11, step: 3 })).toEqual([
    [1, '{"a":"123"}'],
    [1, 'too-long'],
    [1, '{"b":1}'],
    [1, '{"b":2}'],
  ])
})
