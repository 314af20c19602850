import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import * as React from 'react'
import * as jsxRuntime from 'react/jsx-runtime'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { RUNTIME_KEY } from '#core/addons/runtime.ts'
import { compileRenderer } from '#main/host/agents/addons/compile.ts'

let parent = ''

beforeEach(() => {
  parent = mkdtempSync(join(tmpdir(), 'signalbox-compile-'))
  vi.stubGlobal(Symbol.for(RUNTIME_KEY), {
    modules: { react: React, 'react/jsx-runtime': jsxRuntime },
    noteSourceMap() {},
  })
})

afterEach(() => {
  vi.unstubAllGlobals()
  rmSync(parent, { recursive: true })
})

/** The first file is the entry. */
function compile(files, name = 'addon') {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(parent, name, path)), { recursive: true })
    writeFileSync(join(parent, name, path), text)
  }
  return compileRenderer(join(parent, name), Object.keys(files)[0])
}

async function run(files, name) {
  const compiled = await compile(files, name)
  expect(compiled.error).toBeUndefined()
  const exported = await import(`data:text/javascript;base64,${Buffer.from(compiled.value.script).toString('base64')}`)
  return { ...exported, style: compiled.value.style }
}

test('bundles sources of every kind, around the app’s own React', async () => {
  const addon = await run({
    'index.tsx': `\uFEFFimport { useState } from 'react'\r
      import './look.css'
      import data from './data.json'
      import icon from './icon.svg'
      import { Part } from './parts/part'
      export const found: unknown = { useState, data, icon, element: <Part /> }`,
    'parts/part.jsx': 'export const Part = () => <b>part</b>',
    'look.css': '.a { background: url(./icon.svg); mask: url(#m) }',
    'data.json': '{ "n": 1 }',
    'icon.svg': '<svg/>',
  })
  expect(addon.found.useState).toBe(React.useState)
  expect(addon.found).toMatchObject({ data: { n: 1 }, icon: expect.stringMatching(/^data:image\/svg/) })
  expect(addon.found.element.type().props.children).toBe('part')
  expect(addon.style).toContain('data:image/svg')
  expect(process.env.ESBUILD_BINARY_PATH).toBeUndefined()
})

test('the CSS modules of two addons do not share a class', async () => {
  const files = { 'index.ts': "export { title } from './a.module.css'", 'a.module.css': '.title { color: red }' }
  const [one, two] = [await run(files, 'one'), await run(files, 'two')]
  expect(one.style).toContain(`.${one.title} {`)
  expect(one.title).not.toBe(two.title)
})

test('a compiled ES module keeps its top-level await', async () => {
  expect((await run({ 'index.mjs': '#!/usr/bin/env node\nexport default await Promise.resolve(7)' })).default).toBe(7)
})

test('CommonJS stays CommonJS, and no package.json or tsconfig above the folder counts', async () => {
  const addon = await run({
    'index.js':
      "try { require('optional') } catch {}\nexports.react = require('react'); exports.b = require('./b.tsx').b",
    'b.tsx': 'export const b = <b />',
    '../package.json': '{ "type": "module" }',
    '../tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx", "jsxImportSource": "preact" } }',
  })
  expect(addon.default.react).toBe(React)
  expect(addon.default.b.type).toBe('b')
})

test('a package inside the folder is bundled', async () => {
  const addon = await run({ 'index.js': "export { n } from 'dep'", 'node_modules/dep/index.js': 'exports.n = 3' })
  expect(addon.n).toBe(3)
})

test.each([
  ['a relative import', "import '../outside/a.js'"],
  ['a sibling whose name begins alike', "import '../addon-two/a.js'"],
  ['a package above', "import 'above'"],
  ['a link', "import './link/a.js'"],
  ['a computed path', "export const load = (name) => import('../outside/' + name + '.js')"],
  ['an address', "import 'https://example.invalid/a.js'"],
  ['a style’s picture', "import './look.css'"],
])('%s cannot lead outside the folder', async (_, source) => {
  mkdirSync(join(parent, 'addon'))
  symlinkSync(join(parent, 'outside'), join(parent, 'addon/link'))
  const { error } = await compile({
    'index.js': source,
    'look.css': 'a { background: url(../outside/a.svg) }',
    '../outside/a.js': '',
    '../outside/a.svg': '<svg/>',
    '../addon-two/a.js': '',
    '../node_modules/above/index.js': '',
  })
  expect(error).toEqual([expect.stringMatching(/^(index\.js|look\.css):1:\d+: .* is outside the addon's folder/)])
})

test('an error names its file, line and column', async () => {
  const { error } = await compile({ 'index.ts': "import './src/b'", 'src/b.ts': "\nconst é = 'é' +;" })
  expect(error).toEqual(['src/b.ts:2:16: Unexpected ";"'])
  expect((await compileRenderer(join(parent, 'addon'), 'gone.ts')).error).toEqual([
    expect.stringMatching(/^gone\.ts:1:1: Could not resolve/),
  ])
})

test('a name that signalbox/visualizers lacks is a warning, unless the addon only asks whether it is there', async () => {
  const { value } = await compile({
    'index.tsx': `import whole, { type Visualizer, BodyProps, OutputPane, OutputPanel } from 'signalbox/visualizers'
import * as all from 'signalbox/visualizers'
export default (_: BodyProps) => [whole, OutputPane, OutputPanel, all.DiffView, all.Badge ?? 'span']`,
  })
  expect(value.warnings).toEqual([
    expect.stringMatching(/^index\.tsx:1:57: signalbox\/visualizers has no "OutputPanel"\. It has .*OutputPane\b/),
  ])
})

test.each([
  ['export function register() {}', [expect.stringMatching(/^index\.js:1:1: .*must export a default function/)]],
  ['export default () => {}', []],
  ['export const slots = {}', []],
  ['module.exports = () => {}', []],
])('the exports of “%s” are checked', async (source, warnings) => {
  expect((await compile({ 'index.js': source })).value.warnings).toEqual(warnings)
})

test('a big picture is refused', async () => {
  const { error } = await compile({ 'index.js': "import './big.png'", 'big.png': Buffer.alloc(2 ** 20 + 1) })
  expect(error).toEqual(['index.js:1:8: "big.png" is over 1 MB. Use a smaller picture.'])
})

test('the compiler’s process ends when it is idle, and comes back', async () => {
  const compilers = () => readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8')
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  await compile({ 'index.js': 'export default 1' })
  expect(compilers()).not.toBe('')
  vi.runAllTimers()
  vi.useRealTimers()
  await expect.poll(compilers).toBe('')
  expect((await run({ 'index.js': 'export default 2' })).default).toBe(2)
})
