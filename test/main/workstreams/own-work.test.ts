import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { changesHandlers } from '#main/host/api/changes.ts'
import { serveContract } from '../../support/contract.ts'
import { IS_FULL } from '../../support/full.ts'
import { processesIn } from '../../support/processes-in.ts'
import { until } from '../../support/services.ts'
import { startRepository } from './harness.ts'

test('a file that was unticked in a commit is not merged until the user commits it', async () => {
  const project = await startRepository()
  const single = await project.startSingle('build: echo a > a.txt; echo 1 > debug.txt; git add debug.txt')
  const commit = (path, unticked) =>
    changesHandlers(project).commitFiles({ session: single.session, paths: [path], unticked, message: 'Mine' })
  expect(await commit('a.txt', ['debug.txt'])).toEqual({ ok: true })
  writeFileSync(join(single.worktree, 'later.txt'), 'later')
  expect(await single.merge()).toBe('merged')
  expect(['a.txt', 'later.txt', 'debug.txt'].map((path) => project.read(path))).toEqual(['a\n', 'later', null])
  expect(single.view()).toMatchObject({ step: 'Merged, without 1 unticked file', unticked: ['debug.txt'] })
  expect(single.git('status', '--porcelain')).toBe('A  debug.txt\n')
  expect((await single.cleanup()).kept).toMatchObject([{ reason: 'It has uncommitted changes: debug.txt.' }])

  await commit('debug.txt')
  expect(single.view()).toMatchObject({ state: 'open', unticked: [], diff: { files: 1 } })
  expect([await single.merge(), project.read('debug.txt')]).toEqual(['merged', '1\n'])
})

test('a staged version that the merge’s commit replaces is set aside', async () => {
  const project = await startRepository()
  const single = await project.startSingle('build: echo staged > a.txt; git add a.txt; echo later > a.txt')
  expect([await single.merge(), project.read('a.txt')]).toEqual(['merged', 'later\n'])
  const [, folder] = /What was staged before is in (.*)\.$/.exec(project.items(single.session).at(-1).text)
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('staged\n')
})

test('a command in a dock’s terminal counts as work, and cleanup ends what an idle shell left running', async () => {
  const project = await startRepository()
  const client = await (await serveContract(project))()
  const atWork = async () => (await client.must('activity')).terminals
  const single = await project.startSingle('build: echo a > a.txt')
  await single.merge()
  const shell = project.docks.get(await client.must('openTerminal', { session: single.session }))
  const servers = () => processesIn(project.home).filter((line) => line.startsWith('sleep 60'))
  expect(await atWork()).toBe(0)
  shell.enter('sleep 601 & sleep 600')
  await until(atWork).toBe(1)
  expect((await single.cleanup()).kept).toMatchObject([
    { reason: expect.stringContaining('A terminal in it is running') },
  ])

  shell.write('\x03')
  await until(atWork).toBe(0)
  expect(servers()).toEqual(['sleep 601'])
  expect((await single.cleanup()).kept).toEqual([])
  expect([servers(), existsSync(single.worktree)]).toEqual([[], false])
})

test.runIf(IS_FULL)(
  'a branch that was renamed stays so, and one that was there before is never committed on',
  async () => {
    const project = await startRepository()
    project.git('branch', 'develop')
    project.write({
      '.git/logs/refs/heads/develop': `${'0'.repeat(40)} ${project.tip()} Ada <a@b> 1000 +0000\tbranch: Created\n`,
    })
    const single = await project.startSingle('build: echo a > a.txt')
    single.git('branch', '-m', 'fix/cents')
    single.git('switch', '--quiet', 'develop')
    expect([await single.merge(), single.view().problem]).toEqual([
      'failed',
      expect.stringContaining('left its branch'),
    ])

    single.git('switch', '--quiet', 'fix/cents')
    expect([await single.merge(), single.view().branch, project.read('a.txt')]).toEqual(['merged', 'fix/cents', 'a\n'])
    expect(single.git('branch', '--show-current')).toBe('fix/cents\n')
    await single.cleanup()
    expect(project.git('branch', '--format=%(refname:short)')).toBe('develop\nfix/cents\nmain\n')
  },
)

test('work whose worktree and branch are both gone is not called merged', async () => {
  const project = await startRepository()
  await project.run({ a: 'build: echo a > a.txt' }, { review: true })
  const { worktree } = project.one('a')
  project.git('-C', worktree, 'branch', '-m', 'mine')
  project.git('worktree', 'remove', worktree)
  await project.workstreams.approve(project.batch().id, 'a')
  expect([await project.rested(), project.one('a').problem]).toEqual([
    { a: 'failed' },
    expect.stringContaining('is gone'),
  ])
})

test('cleanup sets ignored work aside, and drops only caches and unchanged copies', async () => {
  const project = await startRepository({ '.gitignore': '.env*\nnode_modules\nnotes/\n', config: '1' })
  project.write({ '.env': 'same', '.env.local': 'old' })
  await project.setCommands({ setup: '', copy: ['.env*'] })
  const single = await project.startSingle(
    'build: mkdir notes node_modules; touch a.txt node_modules/a; echo idea > notes/a; echo new > .env.local',
  )
  await single.merge()
  single.git('update-index', '--assume-unchanged', 'config')
  writeFileSync(join(single.worktree, 'config'), 'hidden')
  expect((await single.cleanup()).kept).toMatchObject([{ reason: 'It has uncommitted changes: config.' }])

  writeFileSync(join(single.worktree, 'config'), '1')
  project.git('worktree', 'lock', single.worktree)
  expect((await single.cleanup()).kept).toMatchObject([{ reason: expect.stringContaining('locked') }])
  expect(project.inWorktree(single.id, 'notes/a')).toBe('idea\n')
  project.git('worktree', 'unlock', single.worktree)
  const [{ ignoredFiles }] = (await single.cleanup()).removed
  const kept = (path) => existsSync(join(ignoredFiles, path)) && readFileSync(join(ignoredFiles, path), 'utf8')
  expect(['notes/a', '.env.local', '.env', 'node_modules/a'].map(kept)).toEqual(['idea\n', 'new\n', false, false])
})

test('a subcommand’s cleanup keeps a worktree in which the window has unsaved edits', async () => {
  const project = await startRepository()
  const { session, merge } = await project.startSingle('build: touch a.txt')
  await merge()
  const client = await (await serveContract(project))()
  const cleanUp = () => client.must('cleanUpSpecs', { folder: project.folder })
  await client.must('noteUnsavedFiles', { session, paths: ['a.txt'] })
  expect((await cleanUp()).kept).toMatchObject([{ reason: expect.stringContaining('unsaved edits in a.txt') }])
  await client.must('noteUnsavedFiles', { session, paths: [] })
  expect(await cleanUp()).toMatchObject({ kept: [], removed: [{}] })
})

test('a pattern that copies nothing is a warning that says why', async () => {
  const project = await startRepository()
  project.write({ '.env': '1', 'local.json': '1', 'specs/a.md': 'Build.' })
  const copy = ['.env', '.evn', 'local.json', 'notes.txt']
  await project.setCommands({ setup: '', copy })
  const { copiedPatterns, warnings } = (await project.workstreams.inspect({ folder: project.folder })).value
  const reasons = [/“\.evn”.*no file/, /“local\.json”.*does not ignore/, /“notes\.txt”.*tracked/]
  const messages = reasons.map((reason) => expect.stringMatching(reason))
  expect([copiedPatterns, warnings.map(({ message }) => message)]).toEqual([['.env'], messages])
  const { session } = await project.startSingle('build: true')
  expect(project.items(session).flatMap(({ level, text }) => (level === 'warning' ? text : []))).toEqual(messages)
})
