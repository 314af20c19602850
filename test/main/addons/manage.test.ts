import { existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs'
import { copyFile, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { card, PARSER, scratchHome } from './support.ts'

vi.mock('node:fs/promises', async (original) => {
  const real = await original()
  return { ...real, copyFile: vi.fn(real.copyFile), rename: vi.fn(real.rename) }
})

const release = (version, code = card(`v${version}`)) => ({
  'addon.json': { id: 'acme', version, renderer: 'index.tsx' },
  'index.tsx': code,
})

test('an addon is inspected, copied, updated and removed', async () => {
  const { open, source, root } = scratchHome()
  const addons = await open()
  const first = source('one', { ...release('1'), '.git/HEAD': '', 'old.txt': '' })
  symlinkSync(join(first, 'old.txt'), join(first, 'alias'))
  expect((await addons.inspect(first)).value).toMatchObject({ addon: { trusted: true }, replaces: undefined })
  expect(existsSync(root)).toBe(false)
  expect((await addons.install(first, false)).value).toMatchObject({ id: 'acme', unannounced: undefined })
  expect(readdirSync(join(root, 'acme')).sort()).toEqual(['addon.json', 'alias', 'index.tsx', 'old.txt'])
  expect(readlinkSync(join(root, 'acme/alias'))).toBe('old.txt')

  await addons.enable('acme', false)
  const second = source('two', release('2'))
  expect((await addons.inspect(second)).value.replaces.version).toBe('1')
  expect((await addons.install(second, false)).value).toMatchObject({ version: '2', enabled: false })
  expect(readdirSync(join(root, 'acme')).sort()).toEqual(['addon.json', 'index.tsx'])

  await addons.remove('acme')
  expect([addons.list(), readdirSync(root), addons.settings.current().addons]).toEqual([[], [], {}])
})

const fullDisk = Object.assign(new Error('ENOSPC: no space left on device'), { code: 'ENOSPC' })

test.each([
  ['a wrong manifest', /name: /, ({ source }) => source('new', { 'addon.json': { id: 'acme', name: [] } })],
  ['a compile error', /index\.tsx:1:/, ({ source }) => source('new', release('2', 'const = 1'))],
  [
    'a source inside the old one',
    /inside the addon that it would replace/,
    ({ drop }) => drop('acme/next', release('2')),
  ],
  ['a source around the addons folder', /holds the addons folder/, ({ source }) => source('.', release('2'))],
  [
    'a link out of the folder',
    /keys is a link that leads outside/,
    ({ source, home }) => {
      const folder = source('new', release('2'))
      symlinkSync(join(home, 'old'), join(folder, 'keys'))
      return folder
    },
  ],
  [
    'a full disk',
    /no space left/,
    ({ source }) => {
      vi.mocked(copyFile).mockRejectedValueOnce(fullDisk)
      return source('new', release('2'))
    },
  ],
  [
    'a failure of the last step',
    /no space left/,
    ({ source }) => {
      vi.mocked(rename)
        .mockImplementationOnce(vi.mocked(rename).getMockImplementation())
        .mockRejectedValueOnce(fullDisk)
      return source('new', release('2'))
    },
  ],
])('an update with %s leaves the old state', async (_, message, prepare) => {
  const machine = scratchHome()
  const addons = await machine.open()
  await addons.install(machine.source('old', release('1')), false)
  const settings = readFileSync(machine.paths.settings, 'utf8')
  const folder = prepare(machine)
  expect((await addons.install(folder, false)).error).toMatch(message)
  expect((await machine.open()).script('acme')).toContain('"v1"')
  expect(readdirSync(machine.root)).toEqual(['acme'])
  expect(readFileSync(machine.paths.settings, 'utf8')).toBe(settings)
  expect(existsSync(join(folder, 'addon.json'))).toBe(true)
})

test.each([true, false])('installing an addon onto itself (link: %s) loses nothing', async (link) => {
  const { open, drop, root } = scratchHome()
  const folder = drop('by-hand', { ...release('1'), '.git/HEAD': '' })
  expect((await (await open()).install(folder, link)).value).toMatchObject({ folder, linkedTo: undefined, errors: [] })
  expect([readdirSync(root), existsSync(join(folder, '.git/HEAD'))]).toEqual([['by-hand'], true])
})

test('a folder that holds another addon is not replaced', async () => {
  const { open, drop, source } = scratchHome()
  drop('acme', { 'addon.json': { id: 'other' } })
  expect((await (await open()).install(source('new', release('1')), false)).error).toMatch(/holds another addon/)
})

test('a folder whose manifest is broken is not taken for an older version', async () => {
  const { open, drop, source } = scratchHome()
  const folder = drop('acme', { 'notes.txt': 'mine' })
  expect((await (await open()).install(source('new', release('1')), false)).error).toMatch(/Rename or remove/)
  expect(readdirSync(folder)).toEqual(['notes.txt'])
})

test('replacing or removing a linked addon leaves its source', async () => {
  const { open, source, root } = scratchHome()
  const addons = await open()
  const folder = source('mine', release('1'))
  expect((await addons.install(folder, true)).value.linkedTo).toBe(folder)
  expect((await addons.install(join(root, 'acme'), false)).value.linkedTo).toBeUndefined()
  await addons.install(folder, true)
  await addons.remove('acme')
  expect([readdirSync(root), readdirSync(folder).sort()]).toEqual([[], ['addon.json', 'index.tsx']])
})

test('an adapter package waits for a target: an agent, or a command', async () => {
  const { open, source } = scratchHome()
  const addons = await open()
  const exports = { '.': './server.js', './ui-parser': './p.js' }
  const folder = source('pkg', { 'package.json': { name: 'droid', exports }, 'p.js': PARSER, 'server.js': 'throw 1' })
  expect((await addons.install(folder, false)).value).toMatchObject({ unassigned: true, trusted: false, parsers: [] })
  expect((await addons.assign('droid', { type: 'nobody' })).error).toMatch(/no agent “nobody”/)
  await addons.assign('droid', { type: 'demo' })
  expect(addons.parserFor('demo').source).toBe(PARSER)
  await addons.assign('droid', { command: 'droid exec "a b"' })
  const later = await open()
  expect([later.parserFor('demo'), later.parserFor('droid').addon]).toEqual([undefined, 'droid'])
  expect(later.agents()).toMatchObject([{ type: 'droid', command: ['droid', 'exec', 'a b'] }])
})
