import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sessionHandlers } from '#main/host/api/sessions.ts'
import { until } from '../../support/services.ts'
import { mark, spec, startYard, waitFor } from './harness.ts'

test('a failure holds back its dependents only, a retry frees them, and cleanup takes only what is safe', async () => {
  const yard = await startYard()
  const states = await yard.run({
    flaky: '# Flaky\nbuild: test -e "$HOME/mended" && echo a > a.txt',
    after: spec({ dependsOn: 'flaky' }, 'build: cp a.txt b.txt'),
    'Ünï 文': '# Other\nbuild: git switch -q -c mine && echo c > c.txt && git add . && git commit -qm Own',
    idle: 'build: true',
  })
  expect(states).toEqual({ flaky: 'failed', after: 'held', 'Ünï 文': 'merged', idle: 'failed' })
  expect(yard.one('idle').problem).toContain('changed nothing')
  expect([yard.one('idle').can, yard.one('flaky').can]).toEqual([['retry', 'merge'], ['retry']])
  expect(yard.one('Ünï 文').diff).toEqual({ files: 1, added: 1, removed: 0 })

  yard.release('mended')
  await yard.workstreams.retry(yard.batch().id, 'flaky')
  expect(await yard.rested()).toMatchObject({ flaky: 'merged', after: 'merged', idle: 'failed' })
  expect(yard.merges()).toEqual(['Merge Ünï 文: Other', 'Merge flaky: Flaky', 'Merge after: after'])
  expect([yard.read('b.txt'), yard.git('status', '--porcelain')]).toEqual(['a\n', ''])

  const { worktree } = yard.one('Ünï 文')
  writeFileSync(join(yard.one('flaky').worktree, 'unsaved.txt'), 'mine')
  yard.git('worktree', 'remove', yard.one('after').worktree)
  const { removed, kept } = (await yard.workstreams.cleanup(yard.batch().id)).value
  expect(removed.map(({ id }) => id)).toEqual(['after', 'Ünï 文', '(merges)'])
  expect(kept).toMatchObject([
    { id: 'flaky', reason: 'It has uncommitted changes: unsaved.txt.' },
    { id: 'idle', reason: 'It is not merged.' },
  ])
  expect(existsSync(worktree)).toBe(false)
  expect(yard.git('branch', '--format=%(refname:short)')).toMatch(
    /^main\nmine\nsignalbox\/flaky-\w+\nsignalbox\/idle-\w+\n$/,
  )
  expect((await yard.workstreams.cleanup(yard.batch().id)).value.removed).toEqual([])
  expect((await yard.workstreams.diff(yard.batch().id, 'after')).value.files).toMatchObject([{ path: 'b.txt' }])
})

test('set-up and verify pass the policy, and copied files are there but never committed', async () => {
  const yard = await startYard()
  yard.write({ '.env': 'KEY=1\n' })
  const preparation = { setup: 'cp .env "$HOME/seen"', copy: ['.env', 'absent/*'] }
  await yard.workstreams.setPreparation(yard.folder, preparation)
  expect((await yard.workstreams.preparation(yard.folder)).value).toEqual(preparation)
  await yard.start({ a: spec({ verify: 'npm --version || true' }, 'build: echo specs > .gitignore') }, { mode: 'ask' })

  async function answer(command, reply) {
    const asked = () => yard.one('a').asking && yard.session(yard.one('a').asking).view().approvals[0]
    await until(() => asked()?.subject.command).toBe(command)
    expect(yard.session(yard.one('a').asking).answer(asked().id, reply)).toMatchObject({ ok: true })
  }
  await answer(preparation.setup, { verdict: 'deny' })
  expect(await yard.rested()).toEqual({ a: 'failed' })
  expect(yard.one('a').problem).toContain('was not run. You denied it.')
  expect(existsSync(join(yard.home, 'seen'))).toBe(false)

  await yard.workstreams.setPreparation(yard.folder, { ...preparation, setup: 'mkdir -p cache' })
  await yard.workstreams.retry(yard.batch().id)
  // The rule is the repository's, so the set-up of the merge worktree does not ask again.
  await answer('mkdir -p cache', { verdict: 'allow', always: true })
  await answer('npm --version || true', { verdict: 'allow' })
  expect(await yard.rested()).toEqual({ a: 'merged' })
  expect(yard.inWorktree('a', '.env')).toBe('KEY=1\n')
  expect(yard.git('ls-tree', '-r', '--name-only', 'main')).toBe('.gitignore\nnotes.txt\n')
})

test('a workstream waits for a place, and can be stopped, told more and reviewed', async () => {
  const yard = await startYard()
  const first = `build: echo 1 > a.txt; ${mark('begun')}; ${waitFor('never')}`
  await yard.start({ a: first, b: 'build: echo b > b.txt\nrepair: echo better > b.txt' }, { atOnce: 1, review: true })
  const { id } = yard.batch()
  await yard.marked('begun')
  expect(yard.states()).toEqual({ a: 'working', b: 'queued' })
  await yard.workstreams.stop(id, 'a')
  expect(await yard.rested()).toEqual({ a: 'stopped', b: 'review' })

  yard.session(yard.one('a').session).submit('build: echo 2 >> a.txt')
  await yard.workstreams.reject(id, 'b', 'Make it better.')
  await until(yard.states).toEqual({ a: 'review', b: 'review' })
  const [{ path }] = (await yard.workstreams.diff(id, 'b')).value.files
  expect((await yard.workstreams.texts(id, 'b', path)).value).toEqual({ oldText: '', newText: 'better\n' })
  expect(yard.merges()).toEqual([])

  rmSync(yard.one('a').worktree, { recursive: true })
  for (const each of ['a', 'b']) await yard.workstreams.approve(id, each)
  expect(await yard.rested()).toEqual({ a: 'merged', b: 'merged' })
  expect([yard.read('a.txt'), yard.read('b.txt')]).toEqual(['1\n2\n', 'better\n'])
  expect(await yard.workstreams.approve(id, 'a')).toMatchObject({ ok: false })
})

test('a single session works in a worktree of its own, and merges when told to', async () => {
  const yard = await startYard({ 'app/main.txt': 'old\n' })
  await yard.workstreams.setPreparation(yard.folder, { setup: 'echo ready > .env', copy: [] })
  const request = { folder: join(yard.folder, 'app'), agent: 'scripted', mode: 'auto' }
  const started = await yard.workstreams.startSession({ ...request, prompt: 'build: cat ../.env > main.txt' })
  const { batch, session } = started.value
  const [{ id, worktree }] = yard.batch().workstreams
  await until(() => yard.one(id)).toMatchObject({ state: 'open', session, diff: { files: 1 } })
  expect(yard.read('app/main.txt')).toBe('old\n')
  expect((await yard.workstreams.cleanup(batch)).value.kept).toHaveLength(1)
  await yard.workstreams.merge(batch, id)
  await yard.rested()
  expect(yard.read('app/main.txt')).toBe('ready\n')

  yard.git('worktree', 'remove', worktree)
  yard.session(session).submit('build: echo more >> main.txt')
  await until(() => yard.one(id)).toMatchObject({ state: 'open', diff: { added: 1, removed: 0 } })
  await yard.workstreams.merge(batch, id)
  await yard.rested()
  expect(yard.read('app/main.txt')).toBe('ready\nmore\n')
  await yard.workstreams.cleanup(batch)
  expect([yard.workstreams.list(), existsSync(worktree)]).toEqual([[], false])
})

test('a session that goes on after its cleanup gets a worktree again, and no other gets a bare folder there', async () => {
  const yard = await startYard()
  const request = { folder: yard.folder, agent: 'scripted', mode: 'auto', prompt: 'build: echo a > a.txt' }
  const { batch, session } = (await yard.workstreams.startSession(request)).value
  const [{ id, worktree }] = yard.batch().workstreams
  await until(() => yard.one(id)).toMatchObject({ state: 'open', diff: { files: 1 } })
  const visitor = yard.sessions.adopt({ id: 'visitor', agent: 'scripted', folder: worktree, mode: 'auto' })
  await yard.workstreams.merge(batch, id)
  await yard.rested()
  await yard.workstreams.cleanup(batch)
  yard.commit({ 'later.txt': 'later\n' })

  const { restoreFolder } = sessionHandlers(yard)
  expect((await restoreFolder({ session: visitor.view().id })).error).toContain('Start a new session in the repository')
  expect([yard.workstreams.list(), existsSync(worktree)]).toEqual([[], false])

  yard.session(session).submit('build: cat a.txt later.txt > b.txt')
  await until(() => yard.session(session).view().failure?.kind).toBe('no-folder')
  await Promise.all([restoreFolder({ session }), restoreFolder({ session })])
  await until(() => yard.one(id)).toMatchObject({ state: 'open', worktree, diff: { files: 1, added: 2 } })
  await yard.workstreams.merge(batch, id)
  await yard.rested()
  expect([yard.workstreams.list().length, yard.read('b.txt')]).toEqual([1, 'a\nlater\n'])
})

test('what cannot start gets a sentence that says what to do', async () => {
  const yard = await startYard()
  const error = async (...request) => (await yard.start(...request)).error
  expect(await error()).toContain('There is no folder')
  expect(await error({ a: 'Build.' }, { mode: 'plan' })).toContain('read-only')
  expect(await error({}, { agent: 'nobody' })).toContain('There is no agent “nobody”')
  expect(await error({ b: spec({ adapter: 'Codex', requiredCapabilities: 'web_fetch' }, 'Fetch.') })).toMatch(
    /b\.md: Codex lacks web_fetch\. These agents would do: claude_local, gemini_local, opencode_local\./,
  )
  yard.git('config', 'user.name', '')
  expect(await error({ b: 'Build.' })).toContain('git config --global user.name')
  yard.git('switch', '--quiet', '--detach')
  expect(await error()).toContain('HEAD is detached')
  yard.git('switch', '--quiet', '--orphan', 'empty')
  expect(await error()).toContain('no commit yet')
  expect(await error({}, { folder: yard.home })).toContain('git init')
  expect([yard.workstreams.list(), yard.sessions.list()]).toEqual([[], []])
})
