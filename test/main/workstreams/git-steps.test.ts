import { mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gitIn } from '#main/host/projects/git/git.ts'
import { createGitRunner } from '#main/host/projects/git/git-runner.ts'
import { copyIgnored } from '#main/host/workstreams/preparation.ts'
import { publish } from '#main/host/workstreams/publish.ts'
import { findUndone } from '#main/host/workstreams/undone.ts'
import { initRepository } from '../../support/git.ts'
import { scratchFolder } from '../../support/scratch.ts'

/** A repository, and a git that calls `after` when each of its commands has ended. */
function setUp(files, after = () => {}) {
  const home = scratchFolder()
  const repository = join(home, 'project')
  mkdirSync(repository)
  const repo = initRepository(repository, home)
  repo.commit(files)
  const { at } = createGitRunner(async () => ({ HOME: home, PATH: '/usr/bin:/bin' }))
  const gitRunner = { at: (top) => (args, options) => at(top)(args, options).finally(() => after(args)) }
  function commit(more) {
    repo.commit(more)
    return repo.git('rev-parse', 'HEAD').trim()
  }
  return { ...repo, home, repository, gitRunner, commit }
}

test('merges that the base has lost are found at a cost that does not grow with their number', async () => {
  let commands = 0
  const { repository, gitRunner, git, commit } = setUp({ a: '' }, () => commands++)
  const tips = Object.fromEntries(['a', 'b', 'c', 'reset'].map((name) => [name, commit({ a: name })]))
  git('switch', '--quiet', '-C', 'main', tips.c)
  const workstreams = Object.entries({ ...tips, pruned: '1'.repeat(40) }).map(([file, to]) => ({
    phase: 'merged',
    spec: { file },
    range: { to },
  }))
  const undone = await findUndone(gitRunner, { repository, base: 'main', workstreams })
  expect(undone.map(({ file }) => file)).toEqual(['reset', 'pruned'])
  expect(commands).toBeLessThanOrEqual(2)
})

test('a merge counts as published when the user commits on top of it at once', async () => {
  const { repository, gitRunner, git, commit } = setUp({ a: '' }, ([name]) => name === 'merge' && commit({ a: 'mine' }))
  const [from, to] = [commit({ a: 'base' }), commit({ b: 'merged' })]
  git('switch', '--quiet', '-C', 'main', from)
  expect(await publish(gitRunner, { repository, base: 'main' }, from, to)).toEqual({ outcome: 'published' })
})

test.each(['src/new', 'src/out/new'])('a merge does not write over %s in a sparse checkout', async (path) => {
  const { repository, gitRunner, git, commit, write, read } = setUp({ 'src/a': '', 'far/a': '' })
  const [from, to] = [commit({ 'src/a': 'base' }), commit({ [path]: 'merged' })]
  git('switch', '--quiet', '-C', 'main', from)
  git('sparse-checkout', 'set', 'src')
  write({ '.git/info/exclude': 'out/\n', [path]: 'mine' })
  const { outcome, why } = await publish(gitRunner, { repository, base: 'main' }, from, to)
  expect([outcome, why, read(path)]).toEqual(['blocked', expect.stringContaining(path), 'mine'])
})

test('a copied link leads to the worktree’s own file if it has one, however often it is copied', async () => {
  const { repository, home, gitRunner, git, write } = setUp({ '.gitignore': 'deps\n.env*\n', 'packages/ui/a.js': '' })
  write({ 'deps/plain.js': '', '.env.local': 'KEY=1' })
  const links = { 'deps/a': 'ui/a.js', 'deps/ui': '../packages/ui', '.env': '.env.local' }
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(repository, path))
  symlinkSync(join(repository, 'packages/ui'), join(repository, 'deps/absolute'))
  const worktree = join(home, 'worktree')
  git('worktree', 'add', '--quiet', '--detach', worktree)

  for (let round = 0; round < 2; round++) await copyIgnored(gitRunner, repository, worktree, ['deps', '.env'])
  expect(realpathSync(join(worktree, 'deps/a'))).toBe(join(worktree, 'packages/ui/a.js'))
  expect(realpathSync(join(worktree, 'deps/absolute'))).toBe(join(worktree, 'packages/ui'))
  expect(readFileSync(join(worktree, '.env'), 'utf8')).toBe('KEY=1')
})

test('a failure names git’s command, whatever settings precede it', async () => {
  const { repository, gitRunner } = setUp({ a: '' })
  await expect(gitRunner.at(repository)(['-c', 'a.b=c', 'merge', 'nothing'])).rejects.toThrow(/^git merge failed: /)
})

test('a git command that passes its deadline is named, as is one that comes after it', async () => {
  const home = scratchFolder()
  const git = gitIn(home, '/usr/bin/git', { HOME: home, PATH: '/usr/bin:/bin' }, AbortSignal.timeout(50))
  await expect(git(['-c', 'alias.dawdle=!sleep 20', 'dawdle'])).rejects.toThrow('git dawdle ran out of time')
  await expect(git(['status'])).rejects.toThrow('git status ran out of time')
})
