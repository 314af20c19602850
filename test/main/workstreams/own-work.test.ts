import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { changesHandlers } from '#main/host/api/changes.ts'
import { serveContract } from '../../support/contract.ts'
import { processesIn } from '../../support/processes-in.ts'
import { until } from '../../support/services.ts'
import { startYard } from './harness.ts'

test('a file that was unticked in a commit is not merged until the user commits it', async () => {
  const yard = await startYard()
  const single = await yard.startSingle('build: echo a > a.txt; echo 1 > debug.txt; git add debug.txt')
  const commit = (path) =>
    changesHandlers(yard).commitFiles({ session: single.session, paths: [path], message: 'Mine' })
  expect(await commit('a.txt')).toEqual({ ok: true })
  writeFileSync(join(single.worktree, 'later.txt'), 'later')
  expect(await single.merge()).toBe('merged')
  expect(['a.txt', 'later.txt', 'debug.txt'].map((path) => yard.read(path))).toEqual(['a\n', 'later', null])
  expect(single.view()).toMatchObject({ step: 'Merged, without 1 unticked file', unticked: ['debug.txt'] })
  expect(single.git('status', '--porcelain')).toBe('A  debug.txt\n')
  expect((await single.cleanup()).kept).toMatchObject([{ reason: 'It has uncommitted changes: debug.txt.' }])

  await commit('debug.txt')
  expect(single.view()).toMatchObject({ state: 'open', unticked: [], diff: { files: 1 } })
  expect([await single.merge(), yard.read('debug.txt')]).toEqual(['merged', '1\n'])
})

test('a staged version that the merge’s commit replaces is set aside', async () => {
  const yard = await startYard()
  const single = await yard.startSingle('build: echo staged > a.txt; git add a.txt; echo later > a.txt')
  expect([await single.merge(), yard.read('a.txt')]).toEqual(['merged', 'later\n'])
  const [, folder] = /What was staged before is in (.*)\.$/.exec(yard.items(single.session).at(-1).text)
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('staged\n')
})

test('a command in a Terminal tab counts as work, and cleanup ends what an idle shell left running', async () => {
  const yard = await startYard()
  const client = await (await serveContract(yard))()
  const atWork = async () => (await client.must('activity')).sessions
  const single = await yard.startSingle('build: echo a > a.txt')
  await single.merge()
  const shell = yard.shells.of(yard.session(single.session).view())
  const servers = () => processesIn(yard.home).filter((line) => line.startsWith('sleep 60'))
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

test('a branch that was renamed stays so, and one that was there before is never committed on', async () => {
  const yard = await startYard()
  yard.git('branch', 'develop')
  yard.write({
    '.git/logs/refs/heads/develop': `${'0'.repeat(40)} ${yard.tip()} Ada <a@b> 1000 +0000\tbranch: Created\n`,
  })
  const single = await yard.startSingle('build: echo a > a.txt')
  single.git('branch', '-m', 'fix/cents')
  single.git('switch', '--quiet', 'develop')
  expect([await single.merge(), single.view().problem]).toEqual(['failed', expect.stringContaining('left its branch')])

  single.git('switch', '--quiet', 'fix/cents')
  expect([await single.merge(), single.view().branch, yard.read('a.txt')]).toEqual(['merged', 'fix/cents', 'a\n'])
  expect(single.git('branch', '--show-current')).toBe('fix/cents\n')
  await single.cleanup()
  expect(yard.git('branch', '--format=%(refname:short)')).toBe('develop\nfix/cents\nmain\n')
})

test('work whose worktree and branch are both gone is not called merged', async () => {
  const yard = await startYard()
  await yard.run({ a: 'build: echo a > a.txt' }, { review: true })
  const { worktree } = yard.one('a')
  yard.git('-C', worktree, 'branch', '-m', 'mine')
  yard.git('worktree', 'remove', worktree)
  await yard.workstreams.approve(yard.batch().id, 'a')
  expect([await yard.rested(), yard.one('a').problem]).toEqual([{ a: 'failed' }, expect.stringContaining('is gone')])
})

test('cleanup sets ignored work aside, and drops only caches and unchanged copies', async () => {
  const yard = await startYard({ '.gitignore': '.env*\nnode_modules\nnotes/\n', config: '1' })
  yard.write({ '.env': 'same', '.env.local': 'old' })
  await yard.workstreams.setPreparation(yard.folder, { setup: '', copy: ['.env*'] })
  const single = await yard.startSingle(
    'build: mkdir notes node_modules; touch a.txt node_modules/a; echo idea > notes/a; echo new > .env.local',
  )
  await single.merge()
  single.git('update-index', '--assume-unchanged', 'config')
  writeFileSync(join(single.worktree, 'config'), 'hidden')
  expect((await single.cleanup()).kept).toMatchObject([{ reason: 'It has uncommitted changes: config.' }])

  writeFileSync(join(single.worktree, 'config'), '1')
  yard.git('worktree', 'lock', single.worktree)
  expect((await single.cleanup()).kept).toMatchObject([{ reason: expect.stringContaining('locked') }])
  expect(yard.inWorktree(single.id, 'notes/a')).toBe('idea\n')
  yard.git('worktree', 'unlock', single.worktree)
  const [{ ignoredFiles }] = (await single.cleanup()).removed
  const kept = (path) => existsSync(join(ignoredFiles, path)) && readFileSync(join(ignoredFiles, path), 'utf8')
  expect(['notes/a', '.env.local', '.env', 'node_modules/a'].map(kept)).toEqual(['idea\n', 'new\n', false, false])
})

test('a pattern that copies nothing is a warning that says why', async () => {
  const yard = await startYard()
  yard.write({ '.env': '1', 'local.json': '1', 'specs/a.md': 'Build.' })
  const copy = ['.env', '.evn', 'local.json', 'notes.txt']
  await yard.workstreams.setPreparation(yard.folder, { setup: '', copy })
  const { copiedPatterns, warnings } = (await yard.workstreams.inspect({ folder: yard.folder })).value
  const reasons = [/“\.evn”.*no file/, /“local\.json”.*does not ignore/, /“notes\.txt”.*tracked/]
  const messages = reasons.map((reason) => expect.stringMatching(reason))
  expect([copiedPatterns, warnings.map(({ message }) => message)]).toEqual([['.env'], messages])
  const { session } = await yard.startSingle('build: true')
  expect(yard.items(session).flatMap(({ level, text }) => (level === 'warning' ? text : []))).toEqual(messages)
})
