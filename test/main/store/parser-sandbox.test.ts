import { afterAll, expect, test } from 'vitest'
import { createParserSandbox } from '#main/host/store/parsers/sandbox.ts'
import { IS_FULL } from '../../support/full.ts'
import { programPath } from '../../support/programs.ts'

const sandbox = createParserSandbox(programPath('parser-worker'))
afterAll(sandbox.close)

function open(source) {
  const parser = sandbox.open({ file: 'lib/parser.js', source })
  return (lines, isLast = false) => {
    const { outputs, ended } = parser.parse(
      lines.map((line) => [line, `at ${line}`]),
      isLast,
    )
    return { ended, outputs: outputs.map((output) => (typeof output === 'string' ? JSON.parse(output) : output)) }
  }
}

const doing = (body) => open(`export function parseStdoutLine(line) {\n${body}\n}`)
const PARSE = '(text) => [{ text }]'

test.each([
  ['an ES module', `export const parseStdoutLine = ${PARSE}`],
  ['a default export, as Windows saves it', `\ufeffexport default { parseStdoutLine: ${PARSE} }\r\n`],
  ['a module that awaits', `await null; export const createStdoutParser = () => ({ push: ${PARSE} })`],
  ['CommonJS', `'use strict'; module.exports = { createStdoutParser: () => ({ parseLine: ${PARSE}, reset() {} }) }`],
  ['CommonJS that returns', `#!/usr/bin/env node\nexports.parseStdoutLine = ${PARSE}; return`],
  ['a declaration', `const parseStdoutLine = ${PARSE}`],
  ['a bundle in a variable', `"use strict";var Acme=(()=>{return{parseStdoutLine:${PARSE}}})();`],
  ['a bundle in a constant', `const Acme = { parseStdoutLine: ${PARSE} }`],
  ['a global', `(function (root) { root.Acme = { parseStdoutLine: ${PARSE} } })(self)`],
  ['a bare expression', `(() => ({ parseStdoutLine: ${PARSE} }))()`],
])('%s loads, and gets each line as it is', (_, source) => {
  const lines = ['\t a\0b 完 \ud83d ', '']
  expect(open(source)(lines)).toEqual({ outputs: lines.map((text) => [{ text }]) })
})

test.each([
  ['exports.other = 1', /^lib\/parser.js:1:1: It exports neither parseStdoutLine nor createStdoutParser/],
  ['\n\nthrow new Error("broken")', /^lib\/parser.js:3:\d+: Error: broken/],
  ['export const a = 1\nconst = 2', /^lib\/parser.js:2:\d+: SyntaxError/],
  ['import fs from "node:fs"', /could not load module/],
  ['await new Promise(() => {}); export {}', /never comes/],
  ['for (;;);', /endless loop/],
])('%j is not loaded', (source, reason) => {
  expect(open(source)(['a'])).toEqual({ outputs: [], ended: expect.stringMatching(reason) })
})

test('the stateful parser wins, shares nothing between runs, and is flushed at the time of its last line', () => {
  const source = `let n = 0
    exports.parseStdoutLine = () => 'stateless'
    exports.createStdoutParser = () => ({ push(line) { if (line === 'bad') null.x; return [++n] }, flush: (ts) => [ts] })`
  const [first, second] = [open(source), open(source)]
  expect(first(['x', 'x']).outputs).toEqual([[1], [2]])
  expect(second(['x']).outputs).toEqual([[1]])
  const thrown = { message: expect.stringMatching(/^TypeError/), place: expect.stringMatching(/^lib\/parser.js:3:/) }
  expect(first(['bad', 'y'], true).outputs).toEqual([thrown, [3], ['at y']])
})

test('a parser has nothing of the host, and the web’s functions for text', () => {
  const absent = 'process require fetch WebSocket XMLHttpRequest WebAssembly Worker setTimeout std os signalbox'
  const [output] = doing(`
    console.log(line)
    return [
      line.split(' ').filter((name) => name in globalThis),
      new TextDecoder().decode(new TextEncoder().encode('完é')),
      atob(btoa('a')),
      new URL('/x?q=1', 'https://a.example').searchParams.get('q'),
    ]`)([absent]).outputs
  expect(output).toEqual([[], '完é', 'a', '1'])
})

test.each([
  ['loops', 'for (;;) try { for (;;); } catch {}', /endless loop/],
  ['backtracks', "/(a+)+$/.test('a'.repeat(60) + 'b')", /endless loop/],
  ['floods', "return ['x'.repeat(34e6)]", /far more output/],
  ['eats memory', 'const kept = []; while (kept.length < 40) kept.push(new ArrayBuffer(2e7))', /too much memory/],
])('one that %s is ended at that line, and other runs go on', (_, body, reason) => {
  const other = doing('return [globalThis.n = (globalThis.n ?? 0) + 1]')
  other(['a'])
  expect(doing(`if (line === 'fine') return []; ${body}`)(['fine', 'bad', 'fine'])).toEqual({
    outputs: [[]],
    ended: expect.stringMatching(reason),
  })
  expect(other(['a']).outputs).toEqual([[2]])
})

test('one that is slow on every line is ended too, and endless recursion costs a line', () => {
  expect(doing('for (let i = 0; i < 1e6; i++);')(Array(100).fill('a')).ended).toMatch(/too slow/)
  expect(doing('return line ? parseStdoutLine(line) : []')(['a', '']).outputs).toMatchObject([
    { message: expect.stringMatching(/stack overflow/) },
    [],
  ])
})

test.runIf(IS_FULL)('one call of a built-in that never returns is ended by the clock', () => {
  expect(doing('Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1)')(['a']).ended).toMatch(/endless loop/)
})
