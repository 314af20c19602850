import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sessionHandlers } from '#main/host/api/sessions.ts'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'
import { mark, spec, startRepository, waitFor } from './harness.ts'

test('a failure holds back its dependents only, a retry frees them, and cleanup takes only what is safe', async () => {
  const project = await startRepository()
  const states = await project.run({
    flaky: '# Flaky\nbuild: test -e "$HOME/mended" && echo a > a.txt',
    after: spec({ dependsOn: 'flaky' }, 'build: cp a.txt b.txt'),
    'Ünï 文': '# Other\nbuild: git switch -q -c mine && echo c > c.txt && git add . && git commit -qm Own',
    idle: 'build: true',
  })
  expect(states).toEqual({ flaky: 'failed', after: 'held', 'Ünï 文': 'merged', idle: 'failed' })
  expect(project.one('idle').problem).toContain('changed nothing')
  expect([project.one('idle').can, project.one('flaky').can]).toEqual([
    ['retry', 'merge', 'discard'],
    ['retry', 'discard'],
  ])
  expect(project.one('Ünï 文').diff).toEqual({ files: 1, added: 1, removed: 0 })

  project.release('mended')
  await project.workstreams.retry(project.batch().id, 'flaky')
  expect(await project.rested()).toMatchObject({ flaky: 'merged', after: 'merged', idle: 'failed' })
  expect(project.merges()).toEqual(['Merge Ünï 文: Other', 'Merge flaky: Flaky', 'Merge after: after'])
  expect([project.read('b.txt'), project.git('status', '--porcelain')]).toEqual(['a\n', ''])

  const { worktree } = project.one('Ünï 文')
  writeFileSync(join(project.one('flaky').worktree, 'unsaved.txt'), 'mine')
  project.git('worktree', 'remove', project.one('after').worktree)
  const { removed, kept } = (await project.workstreams.cleanup(project.batch().id)).value
  expect(removed.map(({ id }) => id)).toEqual(['after', 'Ünï 文', '(merges)'])
  expect(kept).toMatchObject([
    { id: 'flaky', reason: 'It has uncommitted changes: unsaved.txt.' },
    { id: 'idle', reason: 'It is not merged.' },
  ])
  expect(existsSync(worktree)).toBe(false)
  expect(project.git('branch', '--format=%(refname:short)')).toMatch(
    /^main\nmine\nsignalbox\/flaky-\w+\nsignalbox\/idle-\w+\n$/,
  )
  expect((await project.workstreams.cleanup(project.batch().id)).value.removed).toEqual([])
  expect(await project.reviewed('after')).toMatchObject([{ path: 'b.txt' }])
})

test('set-up and verify pass the policy, and copied files are there but never committed', async () => {
  const project = await startRepository()
  project.write({ '.env': 'KEY=1\n' })
  const preparation = { setup: 'cp .env "$HOME/seen"', copy: ['.env', 'absent/*'] }
  await project.setCommands(preparation)
  await project.start(
    { a: spec({ verify: 'npm --version || true' }, 'build: echo specs > .gitignore') },
    { mode: 'ask' },
  )

  async function answer(command, reply) {
    const asked = () => project.one('a').asking && project.session(project.one('a').asking).view().approvals[0]
    await until(() => asked()?.subject.command).toBe(command)
    expect(project.session(project.one('a').asking).answer(asked().id, reply)).toMatchObject({ ok: true })
  }
  await answer(preparation.setup, { verdict: 'deny' })
  expect(await project.rested()).toEqual({ a: 'failed' })
  expect(project.one('a').problem).toContain('was not run. You denied it.')
  expect(existsSync(join(project.home, 'seen'))).toBe(false)

  await project.setCommands({ ...preparation, setup: 'mkdir -p cache' })
  await project.workstreams.retry(project.batch().id)
  // The rule is the repository's, so the set-up of the merge worktree does not ask again.
  await answer('mkdir -p cache', { verdict: 'allow', always: true })
  await answer('npm --version || true', { verdict: 'allow' })
  expect(await project.rested()).toEqual({ a: 'merged' })
  expect(project.inWorktree('a', '.env')).toBe('KEY=1\n')
  expect(project.git('ls-tree', '-r', '--name-only', 'main')).toBe('.gitignore\nnotes.txt\n')
})

test.runIf(IS_FULL)('a workstream waits for a place, and can be stopped, told more and reviewed', async () => {
  const project = await startRepository()
  const first = `build: echo 1 > a.txt; ${mark('begun')}; ${waitFor('never')}`
  await project.start(
    { a: first, b: 'build: echo b > b.txt\nrepair: echo better > b.txt' },
    { atOnce: 1, review: true },
  )
  const { id } = project.batch()
  await project.marked('begun')
  expect(project.states()).toEqual({ a: 'working', b: 'queued' })
  await project.workstreams.stop(id, 'a')
  expect(await project.rested()).toEqual({ a: 'stopped', b: 'review' })

  project.session(project.one('a').session).submit('build: echo 2 >> a.txt')
  await project.workstreams.reject(id, 'b', 'Make it better.')
  await until(project.states).toEqual({ a: 'review', b: 'review' })
  const [{ path }] = await project.reviewed('b')
  expect(await project.texts('b', path)).toMatchObject({ oldText: '', newText: 'better\n' })
  expect(project.merges()).toEqual([])

  rmSync(project.one('a').worktree, { recursive: true })
  for (const each of ['a', 'b']) await project.workstreams.approve(id, each)
  expect(await project.rested()).toEqual({ a: 'merged', b: 'merged' })
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['1\n2\n', 'better\n'])
  expect(await project.workstreams.approve(id, 'a')).toMatchObject({ ok: false })
})

test.runIf(IS_FULL)('a single session works in a worktree of its own, and merges when told to', async () => {
  const project = await startRepository({ 'app/main.txt': 'old\n' })
  await project.setCommands({ setup: 'echo ready > .env', copy: [] })
  const request = { folder: join(project.folder, 'app'), agent: 'scripted', mode: 'auto' }
  const started = await project.workstreams.startSession({ ...request, prompt: 'build: cat ../.env > main.txt' })
  const { batch, session } = started.value
  const [{ id, worktree }] = project.batch().workstreams
  await until(() => project.one(id)).toMatchObject({ state: 'open', session, diff: { files: 1 } })
  expect(project.read('app/main.txt')).toBe('old\n')
  expect((await project.workstreams.cleanup(batch)).value.kept).toHaveLength(1)
  await project.workstreams.merge(batch, id)
  await project.rested()
  expect(project.read('app/main.txt')).toBe('ready\n')

  project.git('worktree', 'remove', worktree)
  project.session(session).submit('build: echo more >> main.txt')
  await until(() => project.one(id)).toMatchObject({ state: 'open', diff: { added: 1, removed: 0 } })
  await project.workstreams.merge(batch, id)
  await project.rested()
  expect(project.read('app/main.txt')).toBe('ready\nmore\n')
  await project.workstreams.cleanup(batch)
  expect([project.workstreams.list(), existsSync(worktree)]).toEqual([[], false])
})

test.runIf(IS_FULL)(
  'a session that goes on after its cleanup gets a worktree again, and no other gets a bare folder there',
  async () => {
    const project = await startRepository()
    const request = { folder: project.folder, agent: 'scripted', mode: 'auto', prompt: 'build: echo a > a.txt' }
    const { batch, session } = (await project.workstreams.startSession(request)).value
    const [{ id, worktree }] = project.batch().workstreams
    await until(() => project.one(id)).toMatchObject({ state: 'open', diff: { files: 1 } })
    const visitor = project.sessions.adopt({ id: 'visitor', agent: 'scripted', folder: worktree, mode: 'auto' })
    await project.workstreams.merge(batch, id)
    await project.rested()
    await project.workstreams.cleanup(batch)
    project.commit({ 'later.txt': 'later\n' })

    const { restoreFolder } = sessionHandlers(project)
    expect((await restoreFolder({ session: visitor.view().id })).error).toContain(
      'Start a new session in the repository',
    )
    expect([project.workstreams.list(), existsSync(worktree)]).toEqual([[], false])

    project.session(session).submit('build: cat a.txt later.txt > b.txt')
    await until(() => project.session(session).view().failure?.kind).toBe('no-folder')
    await Promise.all([restoreFolder({ session }), restoreFolder({ session })])
    await until(() => project.one(id)).toMatchObject({ state: 'open', worktree, diff: { files: 1, added: 2 } })
    await project.workstreams.merge(batch, id)
    await project.rested()
    expect([project.workstreams.list().length, project.read('b.txt')]).toEqual([1, 'a\nlater\n'])
  },
)

test('what cannot start gets a sentence that says what to do', async () => {
  const project = await startRepository()
  const error = async (...request) => (await project.start(...request)).error
  expect(await error()).toContain('There is no folder')
  expect(await error({ a: 'Build.' }, { mode: 'plan' })).toContain('read-only')
  expect(await error({}, { agent: 'nobody' })).toContain('There is no agent “nobody”')
  expect(await error({ b: spec({ adapter: 'Codex', requiredCapabilities: 'web_fetch' }, 'Fetch.') })).toMatch(
    /b\.md: Codex lacks web_fetch\. These agents would do: claude_local, gemini_local, opencode_local, qwen_local, kilo_local, copilot_local\./,
  )
  project.git('config', 'user.name', '')
  expect(await error({ b: 'Build.' })).toContain('git config --global user.name')
  project.git('switch', '--quiet', '--detach')
  expect(await error()).toContain('HEAD is detached')
  project.git('switch', '--quiet', '--orphan', 'empty')
  expect(await error()).toContain('no commit yet')
  expect(await error({}, { folder: project.home })).toContain('git init')
  expect([project.workstreams.list(), project.sessions.list()]).toEqual([[], []])
})
