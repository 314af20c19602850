import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTask } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { fail, ok } from '#core/result.ts'
import { saveLastView, startWith, takeLastView } from '#main/desktop/last-view.ts'
import { lockDataFolder } from '#main/host/store/lock.ts'
import { DEFAULT_SETTINGS } from '#main/system/settings/parse.ts'
import { scratchFolder } from '../../support/scratch.ts'

const atWork = { id: 'one', status: 'waiting', approvals: [{ id: 'a' }], queue: [], activity: 'Bash', handoff: {} }
const snapshot = { app: { settings: DEFAULT_SETTINGS, problems: ['Full disk'] }, sessions: [atWork], selected: 'one' }

async function saved(unsent = {}) {
  const paths = { data: scratchFolder() }
  const store = { unlessStalled() {}, read: async (_, __, part = 'draft') => ok(unsent[part] ?? '') }
  await saveLastView(paths, store, snapshot)
  return { paths, file: join(paths.data, 'profile/last-view.json') }
}

test('nothing is remembered as running, waiting or wrong', async () => {
  const { view, release } = takeLastView((await saved()).paths)
  release()
  const { app, sessions } = view
  expect(sessions).toEqual([{ id: 'one', status: 'idle', approvals: [], queue: [] }])
  expect(app.problems).toEqual([])
})

test.each([
  ['cut short', (text) => text.slice(0, -9)],
  ['empty', () => ''],
  ['another version’s', (text) => text.replace('"version":"', '"version":"9')],
  ['without its sessions', (text) => text.replace('"sessions"', '"other"')],
])('a file that is %s is passed over', async (_, spoil) => {
  const { paths, file } = await saved()
  writeFileSync(file, spoil(readFileSync(file, 'utf8')))
  expect(takeLastView(paths)).toBeUndefined()
})

test.each(['draft', 'attached'])('there is no view of a session with a draft (%s)', async (part) => {
  expect(takeLastView((await saved({ [part]: 'x' })).paths)).toBeUndefined()
})

test('the view holds the lock until it is released, and there is none beside another owner', async () => {
  const { paths } = await saved()
  const taken = takeLastView(paths)
  expect(lockDataFolder(paths.data).value.held).toBe(false)
  taken.release()
  const { value: lock } = lockDataFolder(paths.data)
  expect(takeLastView(paths)).toBeUndefined()
  lock.release()
})

test('calls wait, in their order, through a failed and a waiting boot', async () => {
  const boots = [fail('Locked.'), ok({ state: 'waiting' }), ok({ state: 'ready' })]
  const backend = vi.fn(async (name) => (name === 'boot' ? boots.shift() : ok(name)))
  const { answer } = startWith(snapshot, backend)
  expect((await answer('boot', {})).value.state).toBe('remembered')

  const held = Promise.all([answer('watch'), answer('itemPage')])
  while (boots.length > 0) {
    await nextTask()
    expect(backend.mock.calls.every(([name]) => name === 'boot')).toBe(true)
    await answer('boot', {})
  }
  expect(await held).toEqual([ok('watch'), ok('itemPage')])
  expect(backend.mock.calls.slice(3).map(([name]) => name)).toEqual(['watch', 'itemPage'])
})
