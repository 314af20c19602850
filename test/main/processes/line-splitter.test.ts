import { isUtf8 } from 'node:buffer'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createLineSplitter } from '#main/host/processes/line-splitter.ts'

function split(bytes, steps, limit = 1000) {
  const events = []
  const splitter = createLineSplitter(limit, {
    onLines: (lines) => events.push(...lines),
    onOverflow: () => events.push('overflow'),
  })
  for (let at = 0, turn = 0; at < bytes.length; turn++) {
    const step = steps[turn % steps.length]
    splitter.push(bytes.subarray(at, at + step))
    at += step
  }
  splitter.end()
  return events
}

test.each([1, 2, 3, 100])('only a line feed ends a line, in steps of %i bytes', (step) => {
  expect(split(Buffer.from('\ufeffé😀\r\n\na\u2028b\rc\ufffd\nend'), [step])).toEqual([
    { text: '\ufeffé😀\r' },
    { text: '' },
    { text: 'a\u2028b\rc\ufffd' },
    { text: 'end', unterminated: true },
  ])
})

test('a line of exactly the limit passes, and one byte more does not', () => {
  expect(split(Buffer.from('1234\n12345\nok\n123456'), [3], 4)).toEqual([
    { text: '1234' },
    'overflow',
    { text: 'ok' },
    'overflow',
  ])
})

test('the bytes of an invalid line are a copy of their own', () => {
  const [line] = split(Buffer.from([0x61, 0xff, 0x0a, 0x62]), [4])
  expect([...new Uint8Array(line.bytes.buffer)]).toEqual([0x61, 0xff])
})

test('any bytes, cut anywhere, give the lines of the whole in order', async () => {
  const piece = fc.oneof(
    fc.constant(Buffer.from('\n')),
    fc.string({ unit: 'binary', maxLength: 5 }).map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 4 }),
  )
  const steps = fc.array(fc.integer({ min: 1, max: 60 }), { minLength: 1 })
  const property = fc.property(fc.array(piece, { maxLength: 40 }), steps, fc.nat(40), (pieces, cuts, limit) => {
    const whole = Buffer.concat(pieces)
    const expected = whole
      .toString('latin1')
      .split('\n')
      .flatMap((raw, index, all) => {
        const bytes = Buffer.from(raw, 'latin1')
        const last = index === all.length - 1
        if (bytes.length > limit) return 'overflow'
        if (last && bytes.length === 0) return []
        return {
          text: bytes.toString(),
          unterminated: last || undefined,
          bytes: isUtf8(bytes) ? undefined : new Uint8Array(bytes),
        }
      })
    expect(split(whole, cuts, limit)).toEqual(expected)
  })
  await fc.assert(property, { seed: 1, numRuns: 1000 })
})
