import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { committable, hasUncommitted } from '#core/changes/committable.ts'
import { inboxItems } from '#core/inbox/items.ts'
import { serveContract } from '../../support/contract.ts'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'
import { startRepository } from './harness.ts'

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n'

/** A session in a worktree that has run these shell lines, and a client of its host. */
async function startTask(...lines) {
  const project = await startRepository({ 'notes.txt': LINES })
  const client = await (await serveContract(project))()
  const task = await project.startSingle(...lines)
  const target = { batch: project.batch().id, id: task.id }
  const write = (path, text) => writeFileSync(join(task.worktree, path), text)
  return {
    project,
    client,
    target,
    write,
    ...task,
    branch: task.view().branch,
    read: (path) => readFileSync(join(task.worktree, path), 'utf8'),
    branches: () => project.git('branch', '--format=%(refname:short)').trim().split('\n'),
    commit(path, text) {
      write(path, text)
      task.git('add', '.')
      task.git('commit', '--quiet', '-m', `Change ${path}`)
    },
    async look() {
      await client.must('refreshWork', {})
      return task.view()
    },
    async act(operation, input) {
      await client.must(operation, { ...target, ...input })
      await project.rested()
      return task.view()
    },
  }
}

test('a branch is named after its task, and a second one gets a number', async () => {
  const project = await startRepository()
  const client = await (await serveContract(project))()
  const request = {
    folder: project.folder,
    agent: 'scripted',
    prompt: 'Please fix the rounding in the cart. It is off.',
  }
  const started = await Promise.all([1, 2].map(() => client.must('createWorktreeSession', request)))
  expect(started).toMatchObject([
    { title: 'Please fix the rounding in the cart', branch: 'fix-rounding-cart' },
    { branch: 'fix-rounding-cart-2' },
  ])
  await until(() => project.workstreams.list().map(({ state }) => state)).toEqual(['unfinished', 'unfinished'])
})

test('Update brings the base in beside uncommitted work, and an empty branch does not then count as merged', async () => {
  const task = await startTask('build: echo new > new.txt')
  task.project.commit({ 'other.txt': 'other\n' })
  expect(await task.look()).toMatchObject({ standing: { ahead: 0, behind: 1, uncommitted: 1 } })

  expect(await task.act('updateWork')).toMatchObject({ state: 'open', diff: { files: 1 } })
  expect([task.read('other.txt'), task.git('status', '--porcelain')]).toEqual(['other\n', '?? new.txt\n'])
  task.git('clean', '--quiet', '--force')
  expect(await task.look()).toMatchObject({ state: 'open', diff: { files: 0 }, standing: { behind: 0 } })
})

test.runIf(IS_FULL)(
  'Update hands conflicts to the agent, commits what it settles, and keeps markers out of history',
  async () => {
    const task = await startTask('build: sed -i s/two/mine/ notes.txt')
    task.project.commit({ 'notes.txt': LINES.replace('two', 'theirs') })

    // This agent runs only shell lines, so it leaves the markers where they are.
    expect(await task.act('updateWork')).toMatchObject({
      state: 'failed',
      problem: expect.stringMatching(/conflict markers in notes.txt/),
    })
    const { rows } = await task.client.must('itemPage', { session: task.session, parent: null, anchor: 'end' })
    expect(rows.findLast(({ kind }) => kind === 'user').text).toMatch(/merging main.*\n- notes.txt/)
    expect(task.git('show', 'HEAD:notes.txt')).toBe(LINES.replace('two', 'mine'))

    task.write('notes.txt', LINES.replace('two', 'both'))
    expect(await task.act('retryWork')).toMatchObject({ state: 'open' })
    expect(await task.look()).toMatchObject({ standing: { behind: 0, uncommitted: 0 } })
    expect(task.git('show', '--no-patch', '--format=%s', 'HEAD')).toBe('Update from main\n')
  },
)

test('Update never overwrites an ignored file that the base has begun to track', async () => {
  const task = await startTask('build: echo secret > .env')
  task.project.write({ '.env': 'public\n' })
  task.project.git('add', '--force', '.env')
  task.project.git('commit', '--quiet', '-m', 'Track it')
  expect(await task.act('updateWork')).toMatchObject({
    state: 'failed',
    problem: expect.stringMatching(/^\.env would be overwritten/),
  })
  expect(task.read('.env')).toBe('secret\n')
})

test('a squash says what will land, makes one commit, and later work brings only itself', async () => {
  const task = await startTask('build: echo new > new.txt')
  const { project, client, target } = task
  task.commit('notes.txt', 'rewritten\n')
  task.write('late.txt', 'late\n')
  expect(await client.must('previewMerge', target)).toEqual({
    commits: { first: ['Change notes.txt'], total: 1 },
    uncommitted: { first: ['late.txt'], total: 1 },
    conflicts: { first: [], total: 0 },
    diff: { files: 3, added: 3, removed: 7 },
  })

  const before = project.tip()
  expect(await task.act('mergeWork', { squash: '-All "of" it' })).toMatchObject({ state: 'merged' })
  expect(project.git('log', '--format=%s %P', `${before}..main`)).toBe(`-All "of" it ${before}\n`)
  expect(await task.look()).toMatchObject({ state: 'merged' })

  task.write('notes.txt', 'again\n')
  expect(await task.look()).toMatchObject({ state: 'open', diff: { files: 1 } })
  expect(await task.act('mergeWork', { squash: 'Again' })).toMatchObject({ state: 'merged' })
  expect(project.git('show', '--format=', '--name-only', 'main')).toBe('notes.txt\n')
  expect([(await task.cleanup()).kept, task.branches()]).toEqual([[], ['main']])
})

test.each([
  ['merged', (branch) => [['merge', '--quiet', '--no-edit', branch]]],
  ['rebased', (branch) => [['cherry-pick', `main..${branch}`]]],
  [
    'squashed',
    (branch) => [
      ['merge', '--quiet', '--squash', branch],
      ['commit', '--quiet', '-m', 'Squashed'],
    ],
  ],
])(
  'a branch that was %s elsewhere counts as merged, even once the base has changed the same line',
  async (_, commands) => {
    const task = await startTask('build: echo new > new.txt')
    const { project } = task
    task.commit('notes.txt', LINES.replace('two', 'first'))
    task.commit('notes.txt', LINES.replace('two', 'second'))
    project.commit({ 'other.txt': 'other\n' })
    expect(await task.look()).toMatchObject({ state: 'open', standing: { ahead: 2, behind: 1 } })

    for (const command of commands(task.branch)) project.git(...command)
    project.commit({ 'notes.txt': LINES.replace('two', 'third') })
    expect(await task.look()).toMatchObject({ state: 'merged' })
    expect([(await task.cleanup()).kept, task.branches(), existsSync(task.worktree)]).toEqual([[], ['main'], false])
  },
)

test.runIf(IS_FULL)(
  'a branch that differs from the base only by indentation, or by one more commit, is not merged',
  async () => {
    const task = await startTask('build: true')
    task.commit('code.py', 'if a:\n  b()\n  c()\n')
    task.project.commit({ 'code.py': 'if a:\n  b()\nc()\n' })
    expect(await task.look()).toMatchObject({ state: 'open' })
    expect((await task.client.must('previewMerge', task.target)).conflicts.first).toEqual(['code.py'])

    task.project.commit({ 'code.py': 'if a:\n  b()\n  c()\n' })
    expect(await task.look()).toMatchObject({ state: 'merged' })
    task.commit('more.txt', 'more\n')
    expect(await task.look()).toMatchObject({ state: 'open' })
    expect((await task.cleanup()).kept).toMatchObject([{ reason: 'It has commits that main lacks.' }])
  },
)

test('Discard says what would be lost, refuses if that has changed, and sets ignored files aside', async () => {
  const task = await startTask('build: echo secret > .env')
  const { client, target } = task
  task.commit('kept.txt', 'kept\n')
  task.git('branch', 'elsewhere')
  task.commit('lost.txt', 'lost\n')
  task.write('draft.txt', 'draft\n')
  const losses = await client.must('previewDiscard', target)
  expect(losses).toMatchObject({ commits: { first: ['Change lost.txt'] }, files: { first: ['draft.txt'] }, others: [] })

  task.write('draft.txt', 'a longer draft\n')
  expect((await client.call('discardWork', { ...target, digest: losses.digest })).error).toMatch(/has changed/)
  expect(task.read('draft.txt')).toBe('a longer draft\n')

  const { digest } = await client.must('previewDiscard', target)
  const { removed } = await client.must('discardWork', { ...target, digest })
  expect(readFileSync(join(removed[0].ignoredFiles, '.env'), 'utf8')).toBe('secret\n')
  expect([existsSync(task.worktree), task.branches()]).toEqual([false, ['elsewhere', 'main']])
  expect([await client.must('listBatches'), await client.must('listSessions')]).toMatchObject([
    [],
    [{ archived: true }],
  ])
})

test.runIf(IS_FULL)(
  'a session on an existing branch has that branch’s work to merge, and a discard keeps the branch',
  async () => {
    const project = await startRepository()
    const client = await (await serveContract(project))()
    project.git('switch', '--quiet', '-c', 'feature/cart')
    project.commit({ 'cart.txt': 'cart\n' })
    project.git('switch', '--quiet', 'main')
    const request = { folder: project.folder, agent: 'scripted', mode: 'auto', prompt: 'build: true' }
    const { workspace } = await client.must('createWorktreeSession', { ...request, existing: 'feature/cart' })
    const work = () => project.batch().workstreams[0]
    await until(work).toMatchObject({ state: 'open', branch: 'feature/cart', diff: { files: 1 } })
    expect((await client.must('findPlaces', { folder: project.folder })).branches).toContainEqual({
      name: 'feature/cart',
      checkedOutIn: workspace,
    })
    const refusals = [
      ['feature/cart', /is checked out in/],
      ['missing', /no branch “missing”/],
    ]
    for (const [existing, message] of refusals) {
      expect((await client.call('createWorktreeSession', { ...request, existing })).error).toMatch(message)
    }

    const target = { batch: project.batch().id, id: work().id }
    const losses = await client.must('previewDiscard', target)
    expect(losses).toMatchObject({ commits: { total: 0 }, keepsBranch: true })
    await client.must('discardWork', { ...target, digest: losses.digest })
    expect([existsSync(workspace), project.git('show', 'feature/cart:cart.txt')]).toEqual([false, 'cart\n'])
  },
)

test('deleting a session hands its worktree on, keeps it while it holds work, and otherwise removes it', async () => {
  const task = await startTask('build: echo new > new.txt')
  const { client, project } = task
  const second = await client.must('createSession', { agent: 'scripted', folder: task.worktree })
  await client.must('deleteSession', { session: task.session })
  await client.must('deleteSession', { session: second.id })
  expect([task.view().session, task.read('new.txt')]).toEqual([undefined, 'new\n'])

  const empty = await project.startSingle('build: true')
  await client.must('deleteSession', { session: empty.session })
  expect([existsSync(empty.worktree), task.branches().sort()]).toEqual([false, [task.branch, 'main']])
})

test('finished work is unread and in the inbox until it is reviewed or merged, and again when it changes', async () => {
  const task = await startTask('build: echo new > new.txt')
  const { client, session } = task
  const view = async () => (await client.must('listSessions')).find(({ id }) => id === session)
  const inbox = async () => inboxItems([await view()], {}).map(({ kind }) => kind)
  await until(view).toMatchObject({ unread: true, change: { files: 1, added: 1, removed: 0 } })
  expect(await inbox()).toEqual(['review'])

  await client.must('markReviewed', { session })
  await client.must('markSession', { session, unread: false, pinned: true })
  expect([await inbox(), await view()]).toMatchObject([[], { unread: false, pinned: true }])

  await client.must('sendPrompt', { id: 'more', session, text: 'build: echo newer > new.txt' })
  await until(inbox).toEqual(['review'])
  await task.project.rested()
  await task.act('mergeWork')
  await until(inbox).toEqual([])
})

/** A task whose feature and debug.txt were squashed into main elsewhere, and that has removed debug.txt since. */
async function startUndoing() {
  const task = await startTask('build: echo new > new.txt')
  task.commit('debug.txt', 'debug\n')
  task.project.git('merge', '--quiet', '--squash', task.branch)
  task.project.git('commit', '--quiet', '-m', 'Squashed')
  expect(await task.look()).toMatchObject({ state: 'merged' })
  task.git('rm', '--quiet', 'debug.txt')
  task.git('commit', '--quiet', '-m', 'Remove debug.txt')
  return { ...task, onMain: () => task.project.git('ls-tree', '--name-only', 'main').trim().split('\n') }
}

test.runIf(IS_FULL).each([undefined, 'Tidy up'])(
  'undoing part of what was squashed elsewhere is work, and lands (squash: %s)',
  async (squash) => {
    const task = await startUndoing()
    expect(await task.look()).toMatchObject({ state: 'open', diff: { files: 1, added: 0, removed: 1 } })
    expect((await task.client.must('previewDiscard', task.target)).commits.first).toContain('Remove debug.txt')
    expect((await task.cleanup()).kept).toMatchObject([{ reason: 'It has commits that main lacks.' }])
    expect((await task.client.must('previewMerge', task.target)).diff).toEqual({ files: 1, added: 0, removed: 1 })

    expect(await task.act('mergeWork', { squash })).toMatchObject({ state: 'merged' })
    expect(task.onMain()).toEqual(['.gitignore', 'new.txt', 'notes.txt'])
  },
)

test.runIf(IS_FULL)('Update does not bring back what was undone since a squash', async () => {
  const task = await startUndoing()
  await task.look()
  expect(await task.act('updateWork')).toMatchObject({ state: 'open', diff: { files: 1, removed: 1 } })
  expect(existsSync(join(task.worktree, 'debug.txt'))).toBe(false)
})

test.runIf(IS_FULL)('an undoing counts as merged once the base has it too', async () => {
  const task = await startUndoing()
  await task.look()
  task.project.git('cherry-pick', task.branch)
  expect(await task.look()).toMatchObject({ state: 'merged' })
})

test.runIf(IS_FULL)(
  'Update finds markers that were staged, and its commit leaves out the work that was uncommitted before',
  async () => {
    const task = await startTask('build: true')
    task.commit('kept.txt', 'kept\n')
    task.commit('notes.txt', LINES.replace('two', 'mine'))
    task.write('kept.txt', 'half done\n')
    task.write('scratch.txt', 'scratch\n')
    task.project.commit({ 'notes.txt': LINES.replace('two', 'theirs'), 'other.txt': 'other\n' })
    await task.act('updateWork')
    task.git('add', '--all')
    expect(await task.act('retryWork')).toMatchObject({
      problem: expect.stringMatching(/conflict markers in notes.txt/),
    })

    task.write('notes.txt', LINES.replace('two', 'both'))
    expect(await task.act('retryWork')).toMatchObject({ state: 'open' })
    expect(task.git('diff', '--name-only', 'HEAD^', 'HEAD')).toBe('notes.txt\nother.txt\n')
    expect(task.git('status', '--porcelain')).toBe(' M kept.txt\n?? scratch.txt\n')
  },
)

test.runIf(IS_FULL)(
  'the commits that a squash replaced are not listed or merged again, unless another branch has them',
  async () => {
    const task = await startTask('build: true')
    const { project, client, target } = task
    task.commit('first.txt', 'first\n')
    await task.act('mergeWork', { squash: 'Squashed' })
    task.commit('second.txt', 'second\n')
    expect(await task.look()).toMatchObject({ standing: { ahead: 1, behind: 0 } })
    expect((await client.must('previewMerge', target)).commits.first).toEqual(['Change second.txt'])
    await task.act('mergeWork')
    expect(project.git('log', '--format=%s', 'main')).not.toContain('Change first.txt')

    task.commit('third.txt', 'third\n')
    task.git('branch', 'shared')
    await task.look()
    await task.act('mergeWork', { squash: 'Squashed again' })
    expect(task.git('rev-list', 'HEAD..shared')).toBe('')
  },
)

test.runIf(IS_FULL)(
  'what is committed of an unticked file is reviewed and counted, and the rest can be committed after the merge',
  async () => {
    const task = await startTask('build: true')
    const { client, session } = task
    task.commit('notes.txt', `${LINES}committed\n`)
    task.write('notes.txt', `${LINES}committed\nheld back\n`)
    task.write('new.txt', 'new\n')
    await client.must('commitFiles', { session, paths: ['new.txt'], message: 'New', unticked: ['notes.txt'] })
    expect(await client.must('changes', { session })).toMatchObject({
      files: [{ path: 'new.txt' }, { path: 'notes.txt', lines: { added: 1 }, uncommitted: false }],
      otherUncommitted: ['notes.txt'],
    })
    expect((await client.must('previewMerge', task.target)).diff).toEqual({ files: 2, added: 2, removed: 0 })

    await task.act('mergeWork')
    const shown = await client.must('changes', { session })
    const offered = await committable(shown, () => client.call('changes', { session, scope: 'uncommitted' }))
    expect([hasUncommitted(shown), offered.value]).toMatchObject([true, { files: [], otherUncommitted: ['notes.txt'] }])
  },
)

test.runIf(IS_FULL)('a session in a subfolder of a worktree commits with paths from its own folder', async () => {
  const task = await startTask('build: mkdir app && echo new > app/new.txt')
  const { client } = task
  const { id: session } = await client.must('createSession', { agent: 'scripted', folder: join(task.worktree, 'app') })
  const shown = await client.must('changes', { session })
  const offered = await committable(shown, () => client.call('changes', { session, scope: 'uncommitted' }))
  const paths = offered.value.files.map(({ path }) => path)
  await client.must('commitFiles', { session, paths, message: 'New' })
  expect([hasUncommitted(shown), task.git('show', 'HEAD:app/new.txt')]).toEqual([true, 'new\n'])
})

test.runIf(IS_FULL)('a branch that another worktree started from outlasts its own worktree', async () => {
  const task = await startTask('build: echo new > new.txt')
  const { project, client, target } = task
  await task.act('mergeWork')
  const request = { folder: project.folder, agent: 'scripted', mode: 'auto', prompt: 'build: echo more > more.txt' }
  await client.must('createWorktreeSession', { ...request, base: task.branch })
  await until(project.batch).toMatchObject({ base: task.branch, workstreams: [{ state: 'open', diff: { files: 1 } }] })

  expect(await client.must('previewDiscard', target)).toMatchObject({ keepsBranch: true })
  expect([(await task.cleanup()).kept, existsSync(task.worktree)]).toEqual([[], false])
  await client.must('mergeWork', { batch: project.batch().id, id: project.batch().workstreams[0].id })
  await project.rested()
  expect(project.git('show', `${task.branch}:more.txt`)).toBe('more\n')
})
