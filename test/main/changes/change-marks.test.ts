import { mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { createChangeMarks, MAX_WATCHED_FOLDERS } from '#main/host/projects/changes/change-marks.ts'
import { createGitRunner } from '#main/host/projects/git/git-runner.ts'
import { initRepository } from '../../support/git.ts'
import { scratchFolder } from '../../support/scratch.ts'

function setUp() {
  const home = scratchFolder()
  const top = join(home, 'project')
  mkdirSync(top)
  const runner = createGitRunner(async () => ({ HOME: home, PATH: '/usr/bin:/bin' }))
  let calls = 0
  const counted = (git) => (args, options) => {
    calls++
    return git(args, options)
  }
  const marks = createChangeMarks({ at: (folder) => counted(runner.at(folder)) })
  onTestFinished(marks.close)

  async function expectNoticed(what, change, folder = top) {
    // The system may still be reporting the change before this one.
    await delay(20)
    const before = await marks.markOf(folder)
    expect(await marks.markOf(folder), `before ${what}`).toBe(before)
    change()
    await expect.poll(() => marks.markOf(folder), { message: what, interval: 5 }).not.toBe(before)
  }
  return { home, top, marks, expectNoticed, calls: () => calls }
}

test('a mark changes with the files, the index and the refs, also those that a worktree shares', async () => {
  const { home, top, expectNoticed } = setUp()
  await expectNoticed('git init', () => initRepository(top, home))
  const { commit, write, git, addSubmodule } = initRepository(top, home)
  commit({ 'src/deep/a.ts': 'one\n', '.gitignore': '*.log\n' })
  write({ 'logs/only.log': '' })

  await expectNoticed('an edit', () => write({ 'src/deep/a.ts': 'two\n' }))
  await expectNoticed('staging', () => git('add', '.'))
  await expectNoticed('new folders', () => mkdirSync(join(top, 'new/empty'), { recursive: true }))
  await expectNoticed('a file in those', () => write({ 'new/empty/b.ts': '' }))
  await expectNoticed('a file among ignored ones', () => write({ 'logs/c.ts': '' }))
  await expectNoticed('a switch', () => git('switch', '--quiet', '--create', 'fix/cents'))

  addSubmodule('lib', { 'e.ts': '' })
  await expectNoticed('a commit in a submodule', () => git('-C', 'lib', 'commit', '--allow-empty', '--message=Empty'))

  const worktree = join(home, 'side')
  git('worktree', 'add', '--quiet', worktree)
  await expectNoticed('a commit on its base', () => commit({ 'd.ts': '' }), worktree)
  await expectNoticed('its folder going', () => renameSync(worktree, `${worktree}-away`), worktree)
})

test.runIf(process.platform === 'linux')(
  'ignored folders cost no watch and no git, and too many others are never taken for unchanged',
  async () => {
    const { home, top, marks, calls } = setUp()
    const { commit, write } = initRepository(top, home)
    commit({ '.gitignore': 'node_modules/\n' })
    for (let made = 0; made < MAX_WATCHED_FOLDERS; made++)
      mkdirSync(join(top, `node_modules/${made}`), { recursive: true })
    write({ 'node_modules/0/index.js': '' })
    const first = await marks.markOf(top)
    const callsThen = calls()
    write({ 'node_modules/0/index.js': 'built' })
    await delay(20)
    expect([await marks.markOf(top), calls()]).toEqual([first, callsThen])

    renameSync(join(top, 'node_modules'), join(top, 'sources'))
    await expect.poll(() => marks.markOf(top)).not.toBe(first)
    expect(await marks.markOf(top)).not.toBe(await marks.markOf(top))
  },
)
