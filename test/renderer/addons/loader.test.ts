import { afterEach, expect, test, vi } from 'vitest'
import { messageOf } from '#core/result.ts'
import { createLoader } from '#renderer/features/addons/loader.ts'
import { createRegistry } from '#renderer/visualizers/registry.ts'

const SLOT = 'conversation.event.visualizers'
const card = (id) => ({ id, actionKinds: ['TerminalAction'], Body: () => null })
const registering = (id) => ({ default: (api) => void api.registerToolVisualizer(card(id)) })

afterEach(() => vi.useRealTimers())

/** `modules` holds, by script, its exports or a promise of them. */
function setUp(modules) {
  const registry = createRegistry([])
  const styles = new Map()
  const reports = new Map()
  const sync = createLoader({
    registry,
    importScript: async (path) => modules[path],
    async fetchStyle(path) {
      styles.set(path, 'fetched')
      return { apply: () => styles.set(path, 'applied'), remove: () => styles.delete(path) }
    },
    explain: messageOf,
    report: (addon, loaded) => reports.set(addon, loaded),
  })
  return {
    reports,
    shown: () => ({
      cards: registry.list().map(({ visualizer }) => visualizer.id),
      styles: Object.fromEntries(styles),
    }),
    want: (scripts) =>
      sync(Object.entries(scripts).map(([id, script]) => ({ id, renderer: { script, style: script } }))),
  }
}

/** An addon that registers a card, and then waits to be let go on. */
function slow(id) {
  const [started, gate] = [Promise.withResolvers(), Promise.withResolvers()]
  const cleanUp = vi.fn()
  async function register(api) {
    api.registerToolVisualizer(card(id))
    started.resolve()
    await gate.promise
    return cleanUp
  }
  return { module: { default: register }, started: started.promise, finish: gate.resolve, cleanUp }
}

const NOTHING = { cards: [], styles: {} }

test.each([
  ['register', registering('a')],
  ['slots', { slots: { [SLOT]: [card('a')] } }],
  ['module.exports = register', { default: registering('a').default }],
  ['exports.default', { default: registering('a') }],
  ['exports.slots', { default: { slots: { [SLOT]: [card('a')] } } }],
])('%s loads and unloads', async (_, v1) => {
  const { want, shown } = setUp({ v1 })
  await want({ addon: 'v1' })
  expect(shown()).toEqual({ cards: ['a'], styles: { v1: 'applied' } })
  await want({})
  expect(shown()).toEqual(NOTHING)
})

test('the old version stays until the new one is ready, and an unchanged one is left alone', async () => {
  const [old, next] = [slow('old'), slow('new')]
  const { want, shown } = setUp({ v1: old.module, v2: next.module })
  old.finish()
  await want({ addon: 'v1' })
  await want({ addon: 'v1' })
  const reloading = want({ addon: 'v2' })
  await next.started
  expect(shown()).toEqual({ cards: ['old'], styles: { v1: 'applied', v2: 'fetched' } })
  next.finish()
  await reloading
  expect(shown()).toEqual({ cards: ['new'], styles: { v2: 'applied' } })
  expect(old.cleanUp).toHaveBeenCalledOnce()
})

test.each([
  ['disabled', {}, NOTHING],
  ['edited', { addon: 'v2' }, { cards: ['new'], styles: { v2: 'applied' } }],
])('a load that ends after its addon was %s is discarded and cleaned up', async (_, later, expected) => {
  const late = slow('late')
  const { want, shown } = setUp({ v1: late.module, v2: registering('new') })
  const loading = want({ addon: 'v1' })
  await late.started
  await want(later)
  late.finish()
  await loading
  expect(shown()).toEqual(expected)
  expect(late.cleanUp).toHaveBeenCalledOnce()
})

test('an addon may register and unregister while it is loaded, and not afterwards', async () => {
  const register = vi.fn()
  const { want, shown, reports } = setUp({ v1: { default: register } })
  await want({ addon: 'v1' })
  const [api] = register.mock.lastCall
  api.registerToolVisualizer(card('a'))()
  api.registerToolVisualizer(card('b'))
  expect(shown().cards).toEqual(['b'])
  expect(reports.get('addon').cards).toMatchObject([{ id: 'b' }])
  await want({})
  api.registerToolVisualizer(card('c'))
  expect(shown()).toEqual(NOTHING)
  expect(reports.get('addon')).toBeUndefined()
})

test.each([
  [{ slots: { [SLOT]: [card('a')] }, default: () => Promise.reject(new Error('Boom')) }, 'Boom'],
  [{ slots: { [SLOT]: [card('a'), { ...card('b'), Body: 1 }] } }, '"Body" must be a component'],
  [{ slots: { [SLOT]: [null] } }, 'it must be an object'],
  [{ slots: { [SLOT]: card('a') } }, 'must be a list'],
  [{ slots: { other: [] } }, 'must export a default function'],
])('a broken addon leaves nothing behind, and the others load: %#', async (broken, error) => {
  const { want, shown, reports } = setUp({ v1: registering('old'), broken, good: registering('good') })
  await want({ addon: 'v1' })
  await want({ addon: 'broken', other: 'good' })
  expect(shown()).toEqual({ cards: ['good'], styles: { good: 'applied' } })
  expect(reports.get('addon')).toEqual({ cards: [], error: expect.stringContaining(error) })
})

test('a load that never ends becomes an error', async () => {
  vi.useFakeTimers()
  const { want, shown, reports } = setUp({ v1: slow('a').module })
  await Promise.all([want({ addon: 'v1' }), vi.runAllTimersAsync()])
  expect(shown()).toEqual(NOTHING)
  expect(reports.get('addon').error).toContain('had not finished loading')
})
