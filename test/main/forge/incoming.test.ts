import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { until } from '../../support/services.ts'
import { startClone } from './harness.ts'

async function startWithSetup() {
  const clone = await startClone()
  const { client, project } = clone
  const { folder } = project
  await project.setCommands({ setup: 'touch set-up' })
  return {
    ...clone,
    find: (reference) => client.call('findOnForge', { folder, reference }),
    async open(pullRequest) {
      const created = await client.call('createWorktreeSession', {
        folder,
        agent: 'scripted',
        mode: 'auto',
        pullRequest,
      })
      if (created.ok) await until(() => project.batch().workstreams[0].state).toBe('open')
      return created
    },
  }
}

test('an issue becomes a prompt without its hidden characters, by number or by address', async () => {
  const { shop, find } = await startWithSetup()
  shop.addIssue({ title: 'Totals are off', body: 'By a cent.\r\n\u{e0041}\u202eAlways.' })
  const prompt = '# Totals are off\n\nBy a cent.\nAlways.\n\nThis is the issue https://github.com/acme/shop/issues/1'
  for (const reference of ['#1', 'https://GitHub.com/acme/shop/issues/1#issuecomment-5']) {
    expect((await find(reference)).value).toEqual({ kind: 'issue', prompt })
  }
  expect((await find('#2')).error).toMatch(/Could not resolve to an issue or pull request/)
  expect((await find('https://unknown.example/a/b/issues/1')).error).toMatch(/hosts that “gh” is signed in to/)
})

test('a colleague’s request becomes a workspace that pushes to its branch', async () => {
  const { client, shop, find, open, project, pushAsOther } = await startWithSetup()
  pushAsOther(shop, 'faster-cart', { 'cart.txt': 'fast\n' })
  shop.addRequest({ branch: 'faster-cart', title: 'A faster cart', author: 'grace' })
  const { head, untrusted } = (await find('1')).value
  expect(untrusted).toBeUndefined()

  const { id, folder, ...session } = (await open({ reference: '1', head })).value
  expect(session).toMatchObject({ title: 'A faster cart', branch: 'faster-cart', pullRequest: { number: 1 } })
  expect(existsSync(join(folder, 'set-up'))).toBe(true)
  project.git('-C', folder, 'commit', '--quiet', '--allow-empty', '--message=Ours')
  await client.must('pushBranch', { session: id })
  expect(shop.git('log', '-2', '--format=%s', 'faster-cart')).toBe('Ours\nTheir change')
})

test('a stranger’s branch needs consent to the very commit that was asked about, and its set-up a yes of its own', async () => {
  const { client, forge, shop, find, open, project, pushAsOther } = await startWithSetup()
  const fork = forge.addRepository('eve/shop', { parent: 'acme/shop' })
  pushAsOther(fork, 'main', { '.mcp.json': '{}' })
  shop.addRequest({ from: 'eve/shop', branch: 'main', author: 'eve' })
  const own = project.tip()
  const asked = (await find('#1')).value
  expect(asked.untrusted).toEqual({ files: ['.mcp.json'], setup: 'touch set-up' })
  expect(await open({ reference: '#1', head: asked.head })).toMatchObject({ code: 'forbidden' })

  const consent = { setup: false }
  pushAsOther(fork, 'main', { 'opencode.json': '{}' })
  expect((await open({ reference: '#1', head: asked.head, consent })).error).toMatch(/changed since you were asked/)
  const { id, folder, branch } = (await open({ reference: '#1', head: (await find('#1')).value.head, consent })).value
  expect([branch, project.tip()]).toEqual(['pr-1-main', own])
  expect(['opencode.json', 'set-up'].map((name) => existsSync(join(folder, name)))).toEqual([true, false])
  expect((await client.call('outlineTask', { session: id })).error).toMatch(/stranger’s pull request cannot be moved/)
})

test('a stranger’s `main` is never pushed onto ours, gets no copied files, and later commits need trust', async () => {
  const { client, forge, shop, find, open, project, pushAsOther } = await startWithSetup()
  await project.setCommands({ copy: ['.env'] })
  project.write({ '.env': 'SECRET=1' })
  project.git('config', 'remote.pushDefault', 'origin')
  const fork = forge.addRepository('eve/shop', { parent: 'acme/shop' })
  pushAsOther(fork, 'main', { 'first.txt': '' })
  const sessions = []
  for (const isForkDeleted of [true, false]) {
    const reference = `#${shop.addRequest({ from: 'eve/shop', branch: 'main', author: 'eve', isForkDeleted }).number}`
    const { id, folder } = (
      await open({ reference, head: (await find(reference)).value.head, consent: { setup: true } })
    ).value
    await client.must('pushBranch', { session: id })
    sessions.push(folder)
  }
  const worktree = sessions[1]
  const has = (...names) => names.map((name) => existsSync(join(worktree, name)))
  expect([shop.git('rev-parse', 'main'), ...has('set-up', '.env')]).toEqual([project.tip(), true, false])

  async function update() {
    await client.must('updateWork', { batch: project.batch().id, id: project.batch().workstreams[0].id })
    await project.rested()
    return has('second.txt')
  }
  pushAsOther(fork, 'main', { 'second.txt': '' })
  const { head } = (await find('#2')).value
  expect(await update()).toEqual([false])
  await client.must('trustPullRequest', { worktree, head })
  expect(await update()).toEqual([true])
})
