import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { addonId, idFrom } from '#core/addons/manifest.ts'
import { compileAddon, readAddon } from '#main/host/agents/addons/read.ts'
import { ADDON_DIR, PARSER, scratchHome } from './support.ts'

const CLEAN = `{
  "id": "acme", "name": "Café", "apiVersion": 1,
  "agents": [{ "type": "a", "command": ["node", "${ADDON_DIR}/lib/a.js"], "uiParser": "lib/p.js", "artifacts": true }]
}`

function read(manifest) {
  const { source } = scratchHome()
  const outside = source('acme-secrets', { 'p.js': PARSER })
  const folder = source('acme', { 'addon.json': manifest, 'lib/p.js': PARSER, 'lib/a.js': '' })
  symlinkSync(outside, join(folder, 'out'))
  return readAddon(folder)
}

test.each([
  ['that is clean', CLEAN],
  ['with a BOM and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['with comments and a trailing comma', `// mine\n${CLEAN.replace('}]', '},], /* end */')}`],
  ['with keys in another case', CLEAN.replace('"id"', '"ID"').replace('uiParser', 'uiparser')],
  ['with backslashes', CLEAN.replaceAll('/', '\\\\')],
  ['with a relative script', CLEAN.replace(`${ADDON_DIR}/`, '')],
  ['with the version as text', CLEAN.replace(': 1,', ': "1.0",')],
])('a manifest %s reads the same', async (_, text) => {
  expect(await read(text)).toMatchObject({
    id: 'acme',
    name: 'Café',
    errors: [],
    warnings: [],
    contributions: [{ protocol: 'lines', command: ['node', `${ADDON_DIR}/lib/a.js`], parser: { source: PARSER } }],
  })
})

const agent = (fields) => ({ id: 'x', agents: [{ type: 'a', ...fields }] })

test.each([
  ['{\n"id": "x"\n"name": "y" }', /addon\.json: line 3: comma expected/],
  [{}, /addon\.json: id: /],
  [{ id: '../x' }, /id: an id is letters/],
  [{ id: '..' }, /id: an id is letters/],
  [{ id: 'x', apiVersion: 2 }, /apiVersion: this Signalbox knows version 1, not 2/],
  [{ id: 'x', renderer: 'gone.tsx' }, /renderer: gone\.tsx is not in the addon/],
  [{ id: 'x', renderer: '../acme-secrets/p.js' }, /renderer: .* leads outside/],
  [agent({}), /agents\.0\.command: an agent needs a command/],
  [agent({ command: 'a', protocol: 'ssh' }), /agents\.0\.protocol: /],
  [agent({ type: 'claude_local', command: 'a' }), /agents\.0\.type: .*built in/],
  [agent({ type: 'terminal', command: 'a' }), /agents\.0\.type: .*built in/],
  [agent({ uiParser: 'out/p.js' }), /agents\.0\.uiParser: out\/p\.js leads outside/],
  [agent({ uiParser: 'lib' }), /uiParser: lib is not a file/],
  [agent({ command: ['node', `${ADDON_DIR}/out/p.js`] }), /command: .* leads outside/],
  [agent({ command: ['node', `${ADDON_DIR}-secrets/p.js`] }), /command: .* leads outside/],
  [agent({ command: ['a', `--config=${ADDON_DIR}/../b`] }), /command: .* leads outside/],
  [agent({ command: ['../acme-secrets/p.js'] }), /command: .* leads outside/],
  [agent({ command: ['./bin/agent'] }), /command: \.\/bin\/agent is not in the addon/],
  [agent({ command: 'python3 agent.py' }), /command: agent\.py is not in the addon/],
  [' '.repeat(3e6), /larger than 2 MB/],
])('a wrong manifest names the cause: %#', async (manifest, message) => {
  const addon = await read(manifest)
  expect(addon.errors).toEqual([expect.stringMatching(message)])
  expect(addon.contributions).toEqual([])
  expect(addon.renderer).toBeUndefined()
})

test.each([null, '', ' '])('a name of %j is none, and a version may be a number', async (name) => {
  expect(await read({ id: 'x', name, version: 2 })).toMatchObject({ name: 'x', version: '2', errors: [] })
})

test('an unknown field is pointed out, and stops nothing', async () => {
  expect(await read({ id: 'x', rendrer: 'a', description: 'Mine' })).toMatchObject({
    errors: [],
    warnings: [expect.stringMatching(/rendrer: this field is unknown/)],
  })
})

test.each([
  ['\nexport function parseStdoutLine(line {', [expect.stringMatching(/^lib.p\.js:2:38: Expected "\)"/)]],
  ['#!/usr/bin/env node\nawait 1; export const parseStdoutLine = () => []', []],
  ['with (Math) exports.parseStdoutLine = () => [010]; return', []],
  ['(() => ({ parseStdoutLine: () => [] }))()', []],
])('the syntax of the parser %j is checked, and its agent stays', async (source, warnings) => {
  const files = { 'addon.json': agent({ command: 'cat', uiParser: './lib/p.js' }), 'lib/p.js': source }
  const addon = await compileAddon(await readAddon(scratchHome().source('x', files)))
  expect(addon).toMatchObject({ errors: [], warnings, contributions: [{ type: 'a' }] })
})

test('a line for a shell may name the addon’s folder', async () => {
  const { errors } = await read(agent({ command: ['sh', '-c', `cd ${ADDON_DIR} && cat "${ADDON_DIR}/lib/a.js"`] }))
  expect(errors).toEqual([])
})

test.each([
  [{ exports: { './ui-parser': './p.js' } }, undefined],
  [{ exports: { './ui-parser': { import: { default: './p.js' } } }, slaw: { adapterUiParser: '1.2.0' } }, undefined],
  [{ exports: { './ui-parser': './p.js' }, paperclip: { adapterUiParser: '2.0.0' } }, /version 1, not 2\.0\.0/],
  [{ exports: { './ui-parser': '../p.js' } }, /leads outside/],
  [{ exports: './p.js' }, /ui-parser"\] is missing/],
])('an adapter package with %j', async (fields, error) => {
  const files = { 'package.json': { name: '@acme/adapter', ...fields }, 'p.js': PARSER }
  const addon = await readAddon(scratchHome().source('package', files))
  expect(addon).toMatchObject(
    error ? { errors: [expect.stringMatching(error)] } : { id: 'acme.adapter', packaged: { source: PARSER } },
  )
})

test('any name gives a valid id, or none', async () => {
  await fc.assert(
    fc.property(fc.string({ maxLength: 100, size: 'max' }), (name) => {
      const id = idFrom(name)
      return id === '' || addonId.safeParse(id).data === id
    }),
    { seed: 6 },
  )
})
