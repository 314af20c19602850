import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serveContract } from '../../support/contract.ts'
import { until } from '../../support/services.ts'
import { startRepository } from '../workstreams/harness.ts'

async function setUp() {
  const project = await startRepository()
  const client = await (await serveContract(project))()
  await client.must('subscribe', { topics: ['app', 'sessions'] })
  return { ...project, client, listed: async () => (await client.must('appState')).projects }
}

test('a project outlasts its last session, with its name and defaults, until it is taken off the list', async () => {
  const { client, folder, listed, store } = await setUp()
  mkdirSync(join(folder, 'web'))
  expect(await client.must('findPlaces', { folder: '~/project/web' })).toMatchObject({
    folder: join(folder, 'web'),
    project: { folder, listed: false },
    current: 'main',
    branches: [{ name: 'main', checkedOutIn: folder }],
  })
  expect(await listed()).toEqual([])

  const { id } = await client.must('createSession', { agent: 'scripted', folder: join(folder, 'web'), model: 'small' })
  const defaults = { agent: 'scripted', model: 'small', mode: 'edits', inWorktree: true, base: 'main' }
  await client.must('updateProject', { folder: '~/project/web', name: ' The\nshop ', defaults })
  await until(() => client.heard('session').at(-1)).toMatchObject({ model: 'small', project: { name: 'The shop' } })
  await client.must('deleteSession', { session: id })
  expect(await listed()).toMatchObject([{ folder, name: 'The shop', listed: true, trusted: false, defaults }])
  expect((await store.read('projects')).value).toEqual(await listed())

  rmSync(folder, { recursive: true })
  await client.must('updateProject', { folder, listed: false })
  expect(await listed()).toEqual([])
})

test('trust that is taken back is asked for again', async () => {
  const { client, folder, write } = await setUp()
  write({ '.mcp.json': '{}' })
  const asked = () => client.must('untrustedFiles', { folder, agents: ['claude_local'] })
  await client.must('updateProject', { folder, trusted: true })
  expect(await asked()).toEqual([])
  await client.must('updateProject', { folder, trusted: false })
  expect(await asked()).toEqual(['.mcp.json'])
})

test('commands are kept as typed in git’s configuration, and one is saved without the others', async () => {
  const { client, folder, git } = await setUp()
  const commands = {
    setup: '-x "a b"\nnext; #',
    copy: ['.env', 'a b/*'],
    run: 'npm run dev -- --port $PORT',
    verify: 'npm test',
  }
  await client.must('saveCommands', { folder, ...commands })
  await client.must('saveCommands', { folder, copy: ['.env'] })
  expect(await client.must('loadCommands', { folder })).toEqual({ ...commands, copy: ['.env'] })
  expect(git('config', 'signalbox.run')).toBe(`${commands.run}\n`)
  expect((await client.call('loadCommands', { folder: '~' })).error).toMatch(/not a git repository/)
})
