import { execFileSync } from 'node:child_process'
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { until } from '../../support/services.ts'
import { mark, spec, startRepository, waitFor } from './harness.ts'

test('a failed verify goes back to the agent with the merged result, a bounded number of times', async () => {
  const project = await startRepository()
  await project.start({
    mends: spec(
      { verify: 'grep -q fixed a.txt || { echo NOT FIXED; false; }' },
      `build: echo a > a.txt; ${mark('begun')}; ${waitFor('moved')}`,
      'repair: echo "$PROMPT" | grep -q "^NOT FIXED" && cat new.txt > a.txt',
    ),
    never: spec({ verify: 'echo Broken >&2; exit 3' }, 'build: echo b > b.txt', 'repair: echo again >> b.txt'),
  })
  await project.marked('begun')
  project.commit({ 'new.txt': 'fixed\n' })
  project.release('moved')
  expect(await project.rested()).toEqual({ mends: 'merged', never: 'failed' })
  expect(project.one('never').problem).toMatch(/still fails.*\nBroken\n.*code 3/)
  expect(project.inWorktree('never', 'b.txt')).toBe('b\nagain\nagain\n')
  expect([project.merges(), project.read('a.txt'), project.read('b.txt')]).toEqual([
    ['Merge mends: mends'],
    'fixed\n',
    null,
  ])

  project.write({ 'specs/never.md': '---\nverify: a: b\n---\nBroken.' })
  expect((await project.workstreams.retry(project.batch().id, 'never')).error).toMatch(/^never\.md: .*not valid YAML/)
  project.write({
    'specs/never.md': spec({ verify: 'test -e b.txt' }, 'build: echo b > b.txt', 'repair: echo again >> b.txt'),
  })
  await project.workstreams.retry(project.batch().id, 'never')
  expect(await project.rested(), 'a retry takes the mended check').toEqual({ mends: 'merged', never: 'merged' })
  expect(project.read('b.txt')).toBe('b\nagain\nagain\n')
})

test.runIf(IS_FULL)('a set-up that fails on the base too costs no repair and no settled conflict', async () => {
  const project = await startRepository()
  const work = (name, line) =>
    spec(
      { verify: 'true' },
      `build: ${mark(name)}; ${waitFor('moved')}; ${line}`,
      `repair: ${mark('repaired')}`,
      'settle: echo both > notes.txt',
    )
  await project.start({ clean: work('clean', 'echo a > a.txt'), rival: work('rival', 'echo theirs > notes.txt') })
  await Promise.all(['clean', 'rival'].map(project.marked))
  project.commit({ 'notes.txt': 'ours\n' })
  project.git('config', 'signalbox.setup', 'echo Offline; false')
  project.release('moved')
  expect(await project.rested()).toEqual({ clean: 'failed', rival: 'failed' })
  for (const { problem } of project.batch().workstreams)
    expect(problem).toMatch(/set-up .* fails on main too.*\nOffline\n/)
  expect([existsSync(join(project.home, 'repaired')), project.inWorktree('rival', 'notes.txt')]).toEqual([
    false,
    'both\n',
  ])

  project.git('config', 'signalbox.setup', 'true')
  await project.workstreams.retry(project.batch().id)
  expect([await project.rested(), project.read('notes.txt')]).toEqual([{ clean: 'merged', rival: 'merged' }, 'both\n'])
})

test.runIf(IS_FULL)('a set-up that the work has broken goes back to the agent', async () => {
  const project = await startRepository()
  project.git('config', 'signalbox.setup', 'test ! -e broken')
  const states = await project.run({ a: spec({ verify: 'true' }, 'build: touch broken', 'repair: mv broken mended') })
  expect([states, project.read('mended')]).toEqual([{ a: 'merged' }, ''])
})

test.runIf(IS_FULL)(
  'a conflict that the agent does not truly settle waits for the user, with both sides intact',
  async () => {
    const project = await startRepository({ 'notes.txt': 'one\n', 'old.txt': 'old\n' })
    const change = `build: ${waitFor('moved')}; echo theirs > notes.txt`
    await project.start({
      markers: `${change}\nsettle: echo more >> notes.txt; git add .`,
      aborts: `${change}\nsettle: git merge --abort`,
      breaks: spec(
        { verify: 'grep -q theirs notes.txt || { echo Lost; false; }' },
        change,
        'settle: echo neither > notes.txt',
      ),
      ignores: `build: ${waitFor('moved')}; echo edited > old.txt`,
    })
    await until(() => Object.values(project.states())).toEqual(Array(4).fill('working'))
    project.git('rm', '--quiet', 'old.txt')
    project.commit({ 'notes.txt': 'ours\n' })
    const base = project.tip()
    project.release('moved')
    expect(Object.values(await project.rested())).toEqual(Array(4).fill('waiting'))
    expect(project.batch().workstreams.map(({ problem }) => problem)).toEqual(
      ['gave up', 'failed on the conflict agent’s', 'did not settle old.txt', 'left markers in notes.txt'].map(
        (words) => expect.stringContaining(words),
      ),
    )
    expect(project.one('breaks').problem).toMatch(/\nLost\n/)
    expect([project.tip(), project.read('notes.txt'), project.inWorktree('breaks', 'notes.txt')]).toEqual([
      base,
      'ours\n',
      'theirs\n',
    ])

    const { worktree } = project.one('markers')
    expect(() => project.git('-C', worktree, 'merge', 'main')).toThrow()
    await project.workstreams.merge(project.batch().id, 'markers')
    await project.rested()
    expect(project.one('markers').problem).toContain('has conflict markers')
    writeFileSync(join(worktree, 'notes.txt'), 'both\n')
    await project.workstreams.retry(project.batch().id, 'markers')
    await project.rested()
    expect([project.one('markers').state, project.read('notes.txt')]).toEqual(['merged', 'both\n'])
  },
)

test('uncommitted work is never touched, and a result that it blocks waits on its branch', async () => {
  const project = await startRepository({ 'edited.txt': 'e\n', 'deleted.txt': 'd\n', 'staged.txt': 's\n' })
  project.git('config', 'merge.autoStash', 'true')
  const mine = { 'edited.txt': 'mine\n', 'untracked.txt': 'mine\n', '.env': 'mine\n', 'staged.txt': 'mine\n' }
  project.write(mine)
  project.git('add', 'staged.txt')
  rmSync(join(project.folder, 'deleted.txt'))
  const status = project.git('status', '--porcelain')
  const states = await project.run({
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
  expect(project.one('ignored').problem).toMatch(/uncommitted work on \.env .* waits on signalbox\/ignored/)
  for (const [path, text] of Object.entries(mine)) expect(project.read(path)).toBe(text)
  expect([project.git('status', '--porcelain'), project.own().stash, project.read('free.txt')]).toEqual([
    status,
    '',
    'new\n',
  ])

  // With the base checked out nowhere, only the branch moves.
  project.git('switch', '--quiet', '--create', 'elsewhere')
  await project.workstreams.merge(project.batch().id, 'edited')
  await project.rested()
  expect([project.git('show', 'main:edited.txt'), project.read('edited.txt')]).toEqual(['new\n', 'mine\n'])
})

test.runIf(IS_FULL)('a commit made during verify is kept, and the merge is verified again on top of it', async () => {
  const project = await startRepository()
  const verify = `cat notes.txt >> "$HOME/project/specs/log"; ${mark('verifying')}; ${waitFor('moved')}`
  await project.start({ a: spec({ verify }, 'build: echo a > a.txt') })
  await project.marked('verifying')
  project.commit({ 'notes.txt': 'two\n' })
  project.release('moved')
  expect(await project.rested()).toEqual({ a: 'merged' })
  expect([project.read('specs/log'), project.read('notes.txt'), project.merges()]).toEqual([
    'one\ntwo\n',
    'two\n',
    ['Merge a: a'],
  ])

  const tip = project.tip()
  expect(await project.run({ a: 'build: echo changed > a.txt' })).toEqual({ a: 'merged' })
  expect((await project.workstreams.inspect({ folder: project.folder })).value.warnings).toMatchObject([
    { file: 'a.md' },
  ])
  expect(project.tip()).toBe(tip)

  project.git('switch', '-q', '-C', 'main', 'main^')
  const { warnings } = (await project.workstreams.inspect({ folder: project.folder })).value
  expect(warnings.at(-1)).toEqual({ file: 'a.md', message: expect.stringContaining('main no longer has that commit') })
})

test('a base that the user is rebasing stays where it is', async () => {
  const project = await startRepository()
  project.commit({ 'notes.txt': 'two\n' })
  await project.start({ a: `build: ${waitFor('rebasing')}; echo a > a.txt` })
  const tip = project.tip()
  expect(() => project.git('rebase', '--quiet', '--exec', 'false', 'HEAD~')).toThrow()
  project.release('rebasing')
  expect([await project.rested(), project.tip()]).toEqual([{ a: 'waiting' }, tip])
})

test.runIf(IS_FULL)('with commit.gpgSign, the work, the catch-up and the merge are all signed', async () => {
  const project = await startRepository()
  const key = join(project.home, 'key')
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key])
  const verify = 'grep -q fixed a.txt'
  const build = `build: echo a > a.txt; ${mark('begun')}; ${waitFor('moved')}`
  await project.start({ a: spec({ verify }, '# Work', build, 'repair: echo fixed > a.txt') })
  await project.marked('begun')
  project.commit({ 'notes.txt': 'two\n' })
  const base = project.tip()
  const signing = { 'gpg.format': 'ssh', 'user.signingKey': key, 'commit.gpgSign': 'yes' }
  for (const setting of Object.entries(signing)) project.git('config', ...setting)
  project.release('moved')
  expect(await project.rested()).toEqual({ a: 'merged' })

  const commits = project.git('rev-list', '--topo-order', `${base}..main`).trim().split('\n')
  const subjects = commits.map((commit) => project.git('log', '-1', '--format=%s', commit).trim())
  expect(subjects).toEqual(['Merge a: Work', 'Work', 'Catch up with main', 'Work'])
  for (const commit of commits) expect(project.git('cat-file', 'commit', commit)).toContain('BEGIN SSH SIGNATURE')
})

test.runIf(IS_FULL)('markers are found in a document whose own headings look like them', async () => {
  const guide = (line) => `Install\n=======\n${line}\n\nOptions\n=======\n\nExample\n=======\n\nLicense\n=======\n`
  const project = await startRepository({ 'guide.rst': guide('old') })
  await project.start({
    a: `build: ${mark('begun')}; ${waitFor('moved')}; sed -i s/old/theirs/ guide.rst\nsettle: echo more >> guide.rst`,
  })
  await project.marked('begun')
  project.commit({ 'guide.rst': guide('ours') })
  project.release('moved')
  expect(await project.rested()).toEqual({ a: 'waiting' })
  expect(project.one('a').problem).toContain('left markers in guide.rst')

  const { worktree } = project.one('a')
  expect(() => project.git('-C', worktree, 'merge', 'main')).toThrow()
  writeFileSync(join(worktree, 'guide.rst'), guide('both'))
  await project.workstreams.merge(project.batch().id, 'a')
  expect([await project.rested(), project.read('guide.rst')]).toEqual([{ a: 'merged' }, guide('both')])
})
