import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { describeReplacements } from '#core/addons/addon.ts'
import { until } from '../../support/services.ts'
import { card, PARSER, scratchHome, writeFiles } from './support.ts'

/** Holds back the result of compiling code that says “slow”. */
const slow = vi.hoisted(() => ({ reached: Promise.withResolvers(), gate: Promise.withResolvers() }))
vi.mock('#main/host/agents/addons/compile.ts', async (original) => {
  const { compileRenderer, ...rest } = await original()
  return {
    ...rest,
    async compileRenderer(...args) {
      const compiled = await compileRenderer(...args)
      if (compiled.value?.script.includes('"slow"')) {
        slow.reached.resolve()
        await slow.gate.promise
      }
      return compiled
    },
  }
})

const withCard = (id, word) => ({ 'addon.json': { id, renderer: 'src/index.tsx' }, 'src/index.tsx': card(word) })
const override = (id, type) => ({
  'addon.json': { id, agents: [{ type, uiParser: 'p.js' }] },
  'p.js': `${PARSER} // ${id}`,
})

test('a folder is followed from before it exists, through a half copy, saves and its deletion', async () => {
  const { open, drop, root } = scratchHome()
  const addons = await open()
  addons.follow()
  drop('other', withCard('other', 'calm'))
  const folder = drop('a', { 'addon.json': withCard('a')['addon.json'] })
  await until(() => addons.info('a')?.errors).toEqual([expect.stringMatching(/index\.tsx is not in the addon/)])
  drop('a', withCard('a', 'first'))
  await until(() => addons.script('a')).toContain('first')
  await until(() => addons.script('other')).toContain('calm')
  const before = [addons.info('a').renderer, addons.info('other').renderer]

  for (const word of ['second', 'third']) {
    drop('a', { 'src/.swap': card(word) })
    renameSync(join(folder, 'src/.swap'), join(folder, 'src/index.tsx'))
    await until(() => addons.script('a')).toContain(word)
  }
  expect(addons.asset(before[0].script)).toBeUndefined()
  drop('a', { 'src/index.tsx': '\nconst = 1' })
  await until(() => addons.info('a').errors).toEqual([expect.stringMatching(/^src\/index\.tsx:2:/)])
  expect(addons.info('a').renderer).toBeUndefined()
  expect(addons.info('other').renderer).toEqual(before[1])

  rmSync(root, { recursive: true })
  await until(addons.list).toEqual([])
  drop('a', withCard('a', 'again'))
  await until(() => addons.script('a')).toContain('again')
})

test('a linked addon is followed, also after its source was gone', async () => {
  const { open, source, root, home } = scratchHome()
  mkdirSync(root, { recursive: true })
  symlinkSync(join(home, 'mine'), join(root, 'a'))
  const addons = await open()
  addons.follow()
  expect(addons.info('a').errors).toEqual([expect.stringMatching(/is gone/)])
  for (const word of ['first', 'second']) {
    source('mine', withCard('a', word))
    await until(() => addons.script('a')).toContain(word)
  }
  expect(addons.info('a').linkedTo).toBe(join(home, 'mine'))
})

test('start-up does not wait for the compiler, and a load that ends late never wins', async () => {
  const { open, drop } = scratchHome()
  drop('a', withCard('a', 'slow'))
  const addons = await open({})
  expect(addons.info('a')).toMatchObject({ trusted: true, errors: [] })
  addons.follow()
  await slow.reached.promise
  drop('a', withCard('a', 'quick'))
  await until(() => addons.script('a')).toContain('quick')
  slow.gate.resolve()
  await addons.close()
  expect(addons.script('a')).toContain('quick')
})

test('disabling and safe mode take everything away, and code comes back under a new URL', async () => {
  const { open, drop } = scratchHome()
  drop('a', {
    ...withCard('a', 'x'),
    'addon.json': { id: 'a', renderer: 'src/index.tsx', agents: [{ type: 'a', command: 'a', uiParser: 'p.js' }] },
    'p.js': PARSER,
  })
  const addons = await open()
  for (const turn of [(on) => addons.enable('a', on), (on) => addons.setSafeMode(!on)]) {
    const { script } = addons.info('a').renderer
    await turn(false)
    expect([addons.asset(script), addons.parserFor('a'), addons.agents()]).toEqual([undefined, undefined, []])
    await turn(true)
    expect(addons.info('a').renderer.script).not.toBe(script)
    expect(addons.parserFor('a')).toEqual({
      addon: 'a',
      agent: 'a',
      file: 'p.js',
      source: PARSER,
      version: addons.info('a').parsers[0].version,
    })
  }
})

test('window code that was dropped in is unannounced until acknowledged, across starts', async () => {
  const { open, drop } = scratchHome()
  drop('a', withCard('a', 'x'))
  drop('b', override('b', 'demo'))
  const addons = await open()
  expect(addons.list().map(({ unannounced }) => unannounced)).toEqual([true, undefined])
  await addons.acknowledge('a')
  expect((await open()).info('a').unannounced).toBeUndefined()
})

test('so is an adapter or an agent in a built-in’s place, and so is what an addon gains later', async () => {
  const { open, drop, source } = scratchHome()
  const adapter = { type: 'own', command: ['own'], protocol: 'adapter', adapter: 'a.mjs' }
  const rival = { type: 'copilot_local', command: ['own'] }
  const files = (id, ...agents) => ({ 'addon.json': { id, agents }, 'a.mjs': 'export default () => {}' })
  drop('a', files('a', adapter))
  drop('b', files('b', { type: 'plain', command: ['own'] }))
  const addons = await open()
  await addons.install(source('c', files('c', { ...adapter, type: 'kilo_local' })), false)
  expect(addons.list().map(({ unannounced }) => unannounced)).toEqual([true, undefined, undefined])
  await addons.acknowledge('a')
  expect(addons.info('a').unannounced).toBeUndefined()

  drop('a', files('a', adapter, rival))
  const grown = (await open()).info('a')
  expect(grown.unannounced).toBe(true)
  expect(describeReplacements(grown)).toEqual(['It replaces the built-in Copilot CLI (copilot_local).'])
})

test('nothing loads while broken settings hide what was disabled', async () => {
  const { open, drop, paths } = scratchHome()
  drop('a', withCard('a', 'x'))
  writeFiles(paths.config, { 'settings.json': '{ "addons": { "a": { "enabled": false }' })
  const { info } = await open()
  expect(info('a').renderer).toBeUndefined()
  expect(info('a').errors).toEqual([expect.stringMatching(/settings\.json has been mended/)])
})

test('each clash has one winner, and the loser is told', async () => {
  const { open, drop, paths } = scratchHome()
  const declares = (id, type) => ({ 'addon.json': { id, agents: [{ type, command: id }] } })
  writeFiles(paths.config, { 'settings.json': { agents: { mine: { command: 'mine' } } } })
  drop('a-copy', override('b', 'claude_local'))
  drop('b', override('b', 'demo'))
  drop('c', override('c', 'demo'))
  drop('d', declares('d', 'acme'))
  drop('e', declares('e', 'acme'))
  drop('f', declares('f', 'mine'))
  drop('g', override('g', 'nobody'))
  const addons = await open()
  expect(Object.fromEntries(addons.list().map(({ id, errors }) => [id, errors.join()]))).toEqual({
    'a-copy': expect.stringMatching(/is “b” already/),
    b: '',
    c: expect.stringMatching(/addon b has a parser for “demo”/),
    d: '',
    e: expect.stringMatching(/“acme” is taken by the addon d/),
    f: expect.stringMatching(/taken by an agent in your settings/),
    g: expect.stringMatching(/no agent “nobody”/),
  })
  expect([addons.parserFor('demo').addon, addons.parserFor('claude_local')]).toEqual(['b', undefined])
  expect(addons.agents()).toMatchObject([{ command: ['d'] }])
  await addons.enable('b', false)
  expect([addons.parserFor('demo').addon, addons.info('c').errors]).toEqual(['c', []])
})
