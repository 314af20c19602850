import { expect, test } from 'vitest'
import { adapterPackage, manifest } from '#core/addons/manifest.ts'
import { settings } from '#core/settings.ts'
import { parseJsonc } from '#main/system/settings/jsonc.ts'

const errorOf = (schema, value) => parseJsonc(JSON.stringify(value), schema).error

test.each(['', '{}', '{ "id": null }'])('a manifest of %j is told to add an id', (text) => {
  expect(parseJsonc(text, manifest).error).toBe('id: this field is missing. Add one, such as "id": "acme.my-addon"')
})

test.each([
  [[], 'the file: it must be an object in { }, not a list'],
  [{ id: 5 }, 'id: it must be text in quotes, not a number'],
  [{ id: 'x'.repeat(65) }, 'id: it must have at most 64 characters'],
  [{ id: 'x', renderer: ' ' }, 'renderer: it must not be empty'],
  [{ id: 'x', agents: {} }, 'agents: it must be a list in [ ], not an object'],
  [{ id: 'x', agents: [{ command: 'a' }] }, 'agents.0.type: this field is missing. Add it'],
  [
    { id: 'x', agents: [{ type: 'a', command: 'a', protocol: 'ssh' }] },
    /protocol: it must be lines, acp, adapter or terminal$/,
  ],
  [{ id: 'x', agents: Array(51).fill({ type: 'a', command: 'a' }) }, 'agents: it must have at most 50 entries'],
])('a wrong manifest names the cause: %#', (value, message) => {
  expect(errorOf(manifest, value)).toMatch(message)
})

test.each([
  [{ theme: 'blue' }, 'theme: it must be system, dark or light'],
  [{ idleMinutes: '5' }, 'idleMinutes: it must be a number, not text'],
  [{ idleMinutes: 0 }, 'idleMinutes: it must be more than 0'],
  [{ screenReader: 'true' }, 'screenReader: it must be true or false, not text'],
  [{ editor: 1 }, 'editor: it must be text in quotes or a list of words, not a number'],
  [{ builder: { contextTokens: 'many' } }, 'builder.contextTokens: it must be a number'],
  [{ builder: { contextTokens: 4096.5 } }, 'builder.contextTokens: it must be a whole number'],
  [{ builder: { contextTokens: 8 } }, 'builder.contextTokens: it must be at least 2048'],
  [{ agents: { a: { env: 'KEY=secret' } } }, 'agents.a.env: it must be an object in { }, not text'],
  [{ agents: { a: { env: { A: [] } } } }, 'agents.a.env.A: it must be text in quotes, not a list'],
])('the settings %j name the cause', (value, message) => {
  expect(errorOf(settings, value)).toBe(message)
})

/** Each copy of a value in which one part, at any depth, is replaced. */
function* spoiled(value, wrong) {
  yield wrong
  if (typeof value !== 'object') return
  for (const [key, field] of Object.entries(value)) {
    for (const each of spoiled(field, wrong)) yield Object.assign(structuredClone(value), { [key]: each })
  }
}

const agent = { name: 'A', command: ['a'], protocol: 'acp', artifacts: true }

test.each([
  {
    schema: manifest,
    valid: {
      id: 'x',
      name: 'X',
      version: '1',
      apiVersion: 1,
      renderer: 'a.js',
      agents: [{ ...agent, type: 'a', capabilities: ['file_read'], uiParser: 'p.js' }],
    },
  },
  { schema: adapterPackage, valid: { name: 'x', version: '1', slaw: { adapterUiParser: '1' } } },
  {
    schema: settings,
    valid: {
      theme: 'dark',
      idleMinutes: 1,
      screenReader: true,
      editor: ['a'],
      agents: { a: { ...agent, path: 'a', args: ['b'], env: { A: 'b' } } },
      builder: { address: 'a', model: 'b', contextTokens: 4096 },
      addons: { a: { enabled: true, acknowledged: true, acknowledgedAgents: ['a'], for: 'a', command: ['a'] } },
    },
  },
])('no mistake is put in the validator’s own words: %#', ({ schema, valid }) => {
  expect(errorOf(schema, valid)).toBeUndefined()
  const mistakes = [null, true, -1, 0.5, 1e30, '', 'x'.repeat(3000), [], {}]
  const errors = mistakes.flatMap((wrong) => [...spoiled(valid, wrong)].map((value) => errorOf(schema, value) ?? ''))
  expect(errors.filter((error) => /Invalid|Too (big|small)|expected|undefined/.test(error))).toEqual([])
})
