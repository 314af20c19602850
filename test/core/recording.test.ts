import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readRecording, recordingHeader, recordingLine } from '#core/recording.ts'

test('a recording gives back its runs, also as another editor saves it', () => {
  const stream = fc.constantFrom('stdout', 'stderr', 'stdin')
  const line = fc.record({
    stream,
    ts: fc.nat(),
    text: fc.oneof(fc.string({ unit: 'binary' }), fc.constant('{"recording":1}')),
  })
  const run = fc.record({ agent: fc.string(), format: fc.string(), lines: fc.array(line) })
  const readsBack = (runs, lineEnd) => {
    const parts = runs.flatMap(({ agent, format, lines }) => [
      recordingHeader(agent, format),
      ...lines.map(recordingLine),
    ])
    expect(readRecording(`\n${parts.join('')}`.replaceAll('\n', lineEnd)).value).toEqual(runs)
  }
  fc.assert(fc.property(fc.array(run, { minLength: 1 }), fc.constantFrom('\n', '\r\n', ' \n\n'), readsBack), {
    seed: 1,
  })
})

test('any other text is what an agent printed, and then it exited', () => {
  const [{ agent, lines }] = readRecording('{"a":1}\r\n\r\n  b\r\n').value
  expect(agent).toBeUndefined()
  expect(lines.map(({ stream, text }) => (stream === 'stdout' ? text : stream))).toEqual([
    '{"a":1}',
    '',
    '  b',
    'console',
  ])
})

test.each([
  ['{"stream":"stdout","te', /^2: It is no JSON object/],
  ['{"stream":"out","text":""}', /^2: stream: /],
  ['{"stream":"console","text":"hello"}', /^2: text: it is no record/],
  ['{"recording":2,"agent":"a","format":"lines"}', /^2: recording: /],
])('%s is refused by its line', (line, error) => {
  expect(readRecording(recordingHeader('a', 'lines') + line).error).toMatch(error)
})
