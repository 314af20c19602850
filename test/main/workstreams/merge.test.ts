import { execFileSync } from 'node:child_process'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { until } from '../../support/services.ts'
import { mark, spec, startYard, waitFor } from './harness.ts'

test('a failed verify goes back to the agent with the merged result, a bounded number of times', async () => {
  const yard = await startYard()
  await yard.start({
    mends: spec(
      { verify: 'grep -q fixed a.txt || { echo NOT FIXED; false; }' },
      `build: echo a > a.txt; ${mark('begun')}; ${waitFor('moved')}`,
      'repair: echo "$PROMPT" | grep -q "^NOT FIXED" && cat new.txt > a.txt',
    ),
    never: spec({ verify: 'echo Broken >&2; exit 3' }, 'build: echo b > b.txt', 'repair: echo again >> b.txt'),
  })
  await yard.marked('begun')
  yard.commit({ 'new.txt': 'fixed\n' })
  yard.release('moved')
  expect(await yard.rested()).toEqual({ mends: 'merged', never: 'failed' })
  expect(yard.one('never').problem).toMatch(/still fails.*\nBroken\n.*code 3/)
  expect(yard.inWorktree('never', 'b.txt')).toBe('b\nagain\nagain\n')
  expect([yard.merges(), yard.read('a.txt'), yard.read('b.txt')]).toEqual([['Merge mends: mends'], 'fixed\n', null])

  yard.write({ 'specs/never.md': '---\nverify: a: b\n---\nBroken.' })
  expect((await yard.workstreams.retry(yard.batch().id, 'never')).error).toMatch(/^never\.md: .*not valid YAML/)
  yard.write({
    'specs/never.md': spec({ verify: 'test -e b.txt' }, 'build: echo b > b.txt', 'repair: echo again >> b.txt'),
  })
  await yard.workstreams.retry(yard.batch().id, 'never')
  expect(await yard.rested(), 'a retry takes the mended check').toEqual({ mends: 'merged', never: 'merged' })
  expect(yard.read('b.txt')).toBe('b\nagain\nagain\n')
})

test('a set-up that fails on the base too costs no repair and no settled conflict', async () => {
  const yard = await startYard()
  const work = (name, line) =>
    spec(
      { verify: 'true' },
      `build: ${mark(name)}; ${waitFor('moved')}; ${line}`,
      `repair: ${mark('repaired')}`,
      'settle: echo both > notes.txt',
    )
  await yard.start({ clean: work('clean', 'echo a > a.txt'), rival: work('rival', 'echo theirs > notes.txt') })
  await Promise.all(['clean', 'rival'].map(yard.marked))
  yard.commit({ 'notes.txt': 'ours\n' })
  yard.git('config', 'signalbox.setup', 'echo Offline; false')
  yard.release('moved')
  expect(await yard.rested()).toEqual({ clean: 'failed', rival: 'failed' })
  for (const { problem } of yard.batch().workstreams)
    expect(problem).toMatch(/set-up .* fails on main too.*\nOffline\n/)
  expect([existsSync(join(yard.home, 'repaired')), yard.inWorktree('rival', 'notes.txt')]).toEqual([false, 'both\n'])

  yard.git('config', 'signalbox.setup', 'true')
  await yard.workstreams.retry(yard.batch().id)
  expect([await yard.rested(), yard.read('notes.txt')]).toEqual([{ clean: 'merged', rival: 'merged' }, 'both\n'])
})

test('a set-up that the work has broken goes back to the agent', async () => {
  const yard = await startYard()
  yard.git('config', 'signalbox.setup', 'test ! -e broken')
  const states = await yard.run({ a: spec({ verify: 'true' }, 'build: touch broken', 'repair: mv broken mended') })
  expect([states, yard.read('mended')]).toEqual([{ a: 'merged' }, ''])
})

test('a conflict that the agent does not truly settle waits for the user, with both sides intact', async () => {
  const yard = await startYard({ 'notes.txt': 'one\n', 'old.txt': 'old\n' })
  const change = `build: ${waitFor('moved')}; echo theirs > notes.txt`
  await yard.start({
    markers: `${change}\nsettle: echo more >> notes.txt; git add .`,
    aborts: `${change}\nsettle: git merge --abort`,
    breaks: spec(
      { verify: 'grep -q theirs notes.txt || { echo Lost; false; }' },
      change,
      'settle: echo neither > notes.txt',
    ),
    ignores: `build: ${waitFor('moved')}; echo edited > old.txt`,
  })
  await until(() => Object.values(yard.states())).toEqual(Array(4).fill('working'))
  yard.git('rm', '--quiet', 'old.txt')
  yard.commit({ 'notes.txt': 'ours\n' })
  const base = yard.tip()
  yard.release('moved')
  expect(Object.values(await yard.rested())).toEqual(Array(4).fill('waiting'))
  expect(yard.batch().workstreams.map(({ problem }) => problem)).toEqual(
    ['gave up', 'failed on the conflict agent’s', 'did not settle old.txt', 'left markers in notes.txt'].map((words) =>
      expect.stringContaining(words),
    ),
  )
  expect(yard.one('breaks').problem).toMatch(/\nLost\n/)
  expect([yard.tip(), yard.read('notes.txt'), yard.inWorktree('breaks', 'notes.txt')]).toEqual([
    base,
    'ours\n',
    'theirs\n',
  ])

  const { worktree } = yard.one('markers')
  expect(() => yard.git('-C', worktree, 'merge', 'main')).toThrow()
  await yard.workstreams.merge(yard.batch().id, 'markers')
  await yard.rested()
  expect(yard.one('markers').problem).toContain('has conflict markers')
  writeFileSync(join(worktree, 'notes.txt'), 'both\n')
  await yard.workstreams.retry(yard.batch().id, 'markers')
  await yard.rested()
  expect([yard.one('markers').state, yard.read('notes.txt')]).toEqual(['merged', 'both\n'])
})

test('uncommitted work is never touched, and a result that it blocks waits on its branch', async () => {
  const yard = await startYard({ 'edited.txt': 'e\n', 'deleted.txt': 'd\n', 'staged.txt': 's\n' })
  yard.git('config', 'merge.autoStash', 'true')
  const mine = { 'edited.txt': 'mine\n', 'untracked.txt': 'mine\n', '.env': 'mine\n', 'staged.txt': 'mine\n' }
  yard.write(mine)
  yard.git('add', 'staged.txt')
  rmSync(join(yard.folder, 'deleted.txt'))
  const status = yard.git('status', '--porcelain')
  const states = await yard.run({
    edited: 'build: echo new > edited.txt',
    deleted: 'build: echo new > deleted.txt',
    untracked: 'build: echo new > untracked.txt',
    ignored: 'build: echo new > .env; git add --force .env',
    free: 'build: echo new > free.txt',
  })
  expect(states).toEqual({
    edited: 'waiting',
    deleted: 'waiting',
    untracked: 'waiting',
    ignored: 'waiting',
    free: 'merged',
  })
  expect(yard.one('ignored').problem).toMatch(/uncommitted work on \.env .* waits on signalbox\/ignored/)
  for (const [path, text] of Object.entries(mine)) expect(yard.read(path)).toBe(text)
  expect([yard.git('status', '--porcelain'), yard.own().stash, yard.read('free.txt')]).toEqual([status, '', 'new\n'])

  // With the base checked out nowhere, only the branch moves.
  yard.git('switch', '--quiet', '--create', 'elsewhere')
  await yard.workstreams.merge(yard.batch().id, 'edited')
  await yard.rested()
  expect([yard.git('show', 'main:edited.txt'), yard.read('edited.txt')]).toEqual(['new\n', 'mine\n'])
})

test('a commit made during verify is kept, and the merge is verified again on top of it', async () => {
  const yard = await startYard()
  const verify = `cat notes.txt >> "$HOME/project/specs/log"; ${mark('verifying')}; ${waitFor('moved')}`
  await yard.start({ a: spec({ verify }, 'build: echo a > a.txt') })
  await yard.marked('verifying')
  yard.commit({ 'notes.txt': 'two\n' })
  yard.release('moved')
  expect(await yard.rested()).toEqual({ a: 'merged' })
  expect([yard.read('specs/log'), yard.read('notes.txt'), yard.merges()]).toEqual([
    'one\ntwo\n',
    'two\n',
    ['Merge a: a'],
  ])

  const tip = yard.tip()
  expect(await yard.run({ a: 'build: echo changed > a.txt' })).toEqual({ a: 'merged' })
  expect((await yard.workstreams.inspect({ folder: yard.folder })).value.warnings).toMatchObject([{ file: 'a.md' }])
  expect(yard.tip()).toBe(tip)

  yard.git('switch', '-q', '-C', 'main', 'main^')
  const { warnings } = (await yard.workstreams.inspect({ folder: yard.folder })).value
  expect(warnings.at(-1)).toEqual({ file: 'a.md', message: expect.stringContaining('main no longer has that commit') })
})

test('a base that the user is rebasing stays where it is', async () => {
  const yard = await startYard()
  yard.commit({ 'notes.txt': 'two\n' })
  await yard.start({ a: `build: ${waitFor('rebasing')}; echo a > a.txt` })
  const tip = yard.tip()
  expect(() => yard.git('rebase', '--quiet', '--exec', 'false', 'HEAD~')).toThrow()
  yard.release('rebasing')
  expect([await yard.rested(), yard.tip()]).toEqual([{ a: 'waiting' }, tip])
})

test('with commit.gpgSign, the work, the catch-up and the merge are all signed', async () => {
  const yard = await startYard()
  const key = join(yard.home, 'key')
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key])
  const verify = 'grep -q fixed a.txt'
  const build = `build: echo a > a.txt; ${mark('begun')}; ${waitFor('moved')}`
  await yard.start({ a: spec({ verify }, '# Work', build, 'repair: echo fixed > a.txt') })
  await yard.marked('begun')
  yard.commit({ 'notes.txt': 'two\n' })
  const base = yard.tip()
  const signing = { 'gpg.format': 'ssh', 'user.signingKey': key, 'commit.gpgSign': 'yes' }
  for (const setting of Object.entries(signing)) yard.git('config', ...setting)
  yard.release('moved')
  expect(await yard.rested()).toEqual({ a: 'merged' })

  const commits = yard.git('rev-list', '--topo-order', `${base}..main`).trim().split('\n')
  const subjects = commits.map((commit) => yard.git('log', '-1', '--format=%s', commit).trim())
  expect(subjects).toEqual(['Merge a: Work', 'Work', 'Catch up with main', 'Work'])
  for (const commit of commits) expect(yard.git('cat-file', 'commit', commit)).toContain('BEGIN SSH SIGNATURE')
})

test('markers are found in a document whose own headings look like them', async () => {
  const guide = (line) => `Install\n=======\n${line}\n\nOptions\n=======\n\nExample\n=======\n\nLicense\n=======\n`
  const yard = await startYard({ 'guide.rst': guide('old') })
  await yard.start({
    a: `build: ${mark('begun')}; ${waitFor('moved')}; sed -i s/old/theirs/ guide.rst\nsettle: echo more >> guide.rst`,
  })
  await yard.marked('begun')
  yard.commit({ 'guide.rst': guide('ours') })
  yard.release('moved')
  expect(await yard.rested()).toEqual({ a: 'waiting' })
  expect(yard.one('a').problem).toContain('left markers in guide.rst')

  const { worktree } = yard.one('a')
  expect(() => yard.git('-C', worktree, 'merge', 'main')).toThrow()
  writeFileSync(join(worktree, 'guide.rst'), guide('both'))
  await yard.workstreams.merge(yard.batch().id, 'a')
  expect([await yard.rested(), yard.read('guide.rst')]).toEqual([{ a: 'merged' }, guide('both')])
})
