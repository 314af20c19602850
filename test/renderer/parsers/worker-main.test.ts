import { runInNewContext } from 'node:vm'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createNormaliser } from '#core/parsers/normalise.ts'
import { workerMain } from '#renderer/parsers/worker-main.ts'

/** As in the window, only the function's text is run. ES modules need a browser, so the end-to-end tests have those. */
function startWorker(maxChars = 10_000) {
  let answer = () => {}
  const port = { postMessage: (message) => answer(JSON.parse(JSON.stringify(message))) }
  runInNewContext(`(${workerMain})(port, ${maxChars})`, { port })
  return (data) =>
    new Promise((resolve) => {
      answer = resolve
      port.onmessage({ data })
    })
}

const COUNTER = `
  exports.parseStdoutLine = () => 'stateless'
  exports.createStdoutParser = () => {
    let n = 0
    return { push: (line) => { if (line === 'bad') throw new Error('no'); return [++n] }, flush: (ts) => [ts] }
  }`

test('the protocol answers init and parse', async () => {
  const ask = startWorker()
  expect(
    await ask({
      type: 'init',
      source: 'function parseStdoutLine(text, ts) { return [{ kind: "assistant", text, ts }] }',
    }),
  ).toEqual({ type: 'ready' })
  expect(await ask({ type: 'parse', id: 7, line: 'Hi', ts: 't' })).toEqual({
    type: 'result',
    id: 7,
    entries: [{ kind: 'assistant', text: 'Hi', ts: 't' }],
  })
})

const PARSE = "(text, ts) => [{ kind: 'assistant', ts, text }]"

test.each([
  ['CommonJS', `'use strict'; module.exports = { createStdoutParser: () => ({ parseLine: ${PARSE}, reset() {} }) }`],
  ['a bundle in a variable', `"use strict";var Acme=(()=>{return{parseStdoutLine:${PARSE}}})();`],
  ['a bare expression', `(() => ({ parseStdoutLine: ${PARSE} }))()`],
])('%s loads', async (_, source) => {
  const ask = startWorker()
  expect(await ask({ type: 'init', source })).toEqual({ type: 'ready' })
  const { json } = await ask({ type: 'batch', id: 0, run: 'a', lines: [['works', 't']], first: true })
  expect(JSON.parse(json)).toEqual([[{ kind: 'assistant', ts: 't', text: 'works' }]])
})

test.each([
  ['exports.other = 1', /neither parseStdoutLine nor createStdoutParser/],
  ['throw new Error("broken")', /broken/],
])('%s is answered by an error', async (source, message) => {
  expect(await startWorker()({ type: 'init', source })).toEqual({
    type: 'error',
    message: expect.stringMatching(message),
  })
})

test('the stateful parser wins, with one instance for each run, flushed at its end', async () => {
  const ask = startWorker()
  await ask({ type: 'init', source: COUNTER })
  const batch = async (run, lines, more) =>
    JSON.parse((await ask({ type: 'batch', id: 0, run, lines: lines.map((line) => [line, 't']), ...more })).json)
  expect(await batch('a', ['x', 'x'], { first: true })).toEqual([[1], [2]])
  expect(await batch('b', ['x'], { first: true })).toEqual([[1]])
  expect(await batch('a', ['bad', 'x'], { last: true })).toEqual([null, [3], ['t']])
  expect(await batch('b', ['x'], { first: true })).toEqual([[1]])
})

test('a run is flushed at the time of its own last line', async () => {
  const ask = startWorker()
  await ask({ type: 'init', source: COUNTER })
  await ask({ type: 'batch', id: 0, run: 'a', first: true, lines: [['x', 'today']] })
  await ask({ type: 'batch', id: 1, run: 'b', first: true, lines: [['x', 'last year']] })
  expect(await ask({ type: 'batch', id: 2, run: 'a', last: true, lines: [] })).toMatchObject({ json: '[["today"]]' })
})

test('a flood is an error', async () => {
  const ask = startWorker()
  await ask({ type: 'init', source: 'exports.parseStdoutLine = () => ["x".repeat(20000)]' })
  expect(await ask({ type: 'batch', id: 0, run: 'a', lines: [['x', 't']] })).toMatchObject({ type: 'error' })
})

async function mistakeOf(body, lines = ['one', 'two']) {
  const ask = startWorker()
  await ask({ type: 'init', source: `exports.parseStdoutLine = (line) => { ${body} }` })
  return (await ask({ type: 'batch', id: 0, run: 'a', lines: lines.map((line) => [line, 't']) })).mistake
}

test.each([
  ['throw new TypeError(line)', 'On the line “one” it threw TypeError: one'],
  ['throw Object.create(null)', 'On the line “one” it threw something that has no text'],
  [
    'if (line === "two") return [{ kind: "asistant", text: line }]',
    'On the line “two” it gave the unknown kind “asistant”',
  ],
  ['return [line]', 'On the line “one” it gave an entry with no kind'],
  ['return { kind: "user" }', 'On the line “one” it gave an entry of the kind “user” whose text is not a string'],
])('the first mistake of “%s” is told', async (body, mistake) => {
  expect(await mistakeOf(body)).toBe(mistake)
})

test('an entry is called a mistake just when the schema refuses it', async () => {
  const kinds =
    'assistant thinking user stdout stderr system tool_call tool_progress tool_result result diff init text toString'
  const [kind, value] = [fc.constantFrom(...kinds.split(' '), null), fc.constantFrom('a', 7)]
  const entry = fc.record(
    { kind, type: kind, text: value, content: value, name: value, toolUseId: value },
    { requiredKeys: [] },
  )
  const agrees = async (each) => {
    const json = JSON.stringify([each])
    return (
      ((await mistakeOf('return JSON.parse(line)', [json])) === undefined) ===
      (createNormaliser()(JSON.parse(json)) !== undefined)
    )
  }
  await fc.assert(fc.asyncProperty(entry, agrees), { seed: 1, numRuns: 500 })
})
