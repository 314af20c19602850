import { existsSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { spec, startRepository } from './harness.ts'

test('a worktree has its submodules, and work in one is merged only once it is committed there', async () => {
  const project = await startRepository()
  const upstream = project.addSubmodule('vendor/lib', { 'lib.txt': 'lib\n' })
  // A worktree gets its submodule from the user's own, and needs no remote.
  renameSync(upstream.folder, `${upstream.folder}-offline`)
  const states = await project.run({
    patch: spec({ verify: 'test -e vendor/lib/patch.txt' }, 'build: echo patch > vendor/lib/patch.txt'),
    reads: spec({ verify: 'test -e vendor/lib/lib.txt' }, 'build: cp vendor/lib/lib.txt copy.txt'),
  })
  expect([states, project.read('copy.txt')]).toEqual([{ patch: 'waiting', reads: 'merged' }, 'lib\n'])
  expect(project.one('patch')).toMatchObject({
    diff: { files: 1 },
    problem: expect.stringContaining('vendor/lib/patch.txt'),
  })

  const lib = join(project.one('patch').worktree, 'vendor/lib')
  expect(project.git('-C', lib, 'remote', 'get-url', 'origin').trim()).toBe(upstream.folder)
  project.git('-C', lib, 'add', '.')
  project.git('-C', lib, 'commit', '--quiet', '--message=Patch')
  await project.workstreams.merge(project.batch().id, 'patch')
  expect(await project.rested()).toEqual({ patch: 'merged', reads: 'merged' })
  expect(await project.reviewed('patch')).toMatchObject([{ path: 'vendor/lib', submodule: true }])
  expect([project.read('vendor/lib/patch.txt'), project.git('status', '--porcelain')]).toEqual(['patch\n', ''])
  expect(project.git('-C', 'vendor/lib', 'branch', '--contains')).toContain('signalbox/patch-')

  writeFileSync(join(lib, 'lib.txt'), 'later')
  expect((await project.cleanup()).kept).toMatchObject([{ reason: 'It has uncommitted changes: vendor/lib/lib.txt.' }])
  project.git('-C', lib, 'stash', '--quiet')
  expect((await project.cleanup()).kept).toMatchObject([
    { reason: expect.stringContaining('a stash that exist nowhere') },
  ])
  project.git('-C', lib, 'stash', 'drop', '--quiet')
  expect((await project.cleanup()).kept).toEqual([])
  expect([existsSync(lib), project.git('worktree', 'list').trim().split('\n').length]).toEqual([false, 1])
})

test.runIf(IS_FULL)('a submodule that a rebase left behind does not take the base’s update back', async () => {
  const project = await startRepository()
  project.addSubmodule('lib', { a: '1' })
  const single = await project.startSingle('build: echo a > a.txt')
  project.write({ 'lib/a': '2' })
  project.git('-C', 'lib', 'commit', '--quiet', '--all', '--message=Update')
  project.commit({})
  const updated = project.git('rev-parse', 'main:lib')
  single.git('rebase', '--quiet', 'main')
  expect(await single.merge()).toBe('merged')
  expect([project.git('rev-parse', 'main:lib'), project.read('a.txt')]).toEqual([updated, 'a\n'])
})

test.runIf(IS_FULL)('work that git would merge as a bare link, or not at all, waits and is kept', async () => {
  const project = await startRepository()
  project.addSubmodule('vendor/lib', { a: '1' })
  project.git('submodule', '--quiet', 'deinit', 'vendor/lib')
  const base = project.tip()
  const nest = (name) => `build: git init -q ${name}; echo code > ${name}/main.txt`
  const states = await project.run({
    stray: 'build: echo patch > vendor/lib/patch.txt; echo a > a.txt',
    init: nest('app'),
    linked: `${nest('web')}; git -C web add .; git -C web commit -qm Web; git add . 2>&1; git commit -qm Link`,
  })
  expect([states, project.tip()]).toEqual([{ stray: 'waiting', init: 'waiting', linked: 'waiting' }, base])
  expect(project.one('stray').problem).toContain('would not merge vendor/lib/patch.txt')
  expect(project.one('init').problem).toMatch(/^app is a repository of its own.*move app\/\.git out/)
  expect(project.one('linked').problem).toContain('git rm --cached web')
  expect((await project.cleanup()).removed).toEqual([])

  project.git('-C', project.one('linked').worktree, 'rm', '--quiet', '--cached', 'web')
  for (const [id, name] of Object.entries({ init: 'app', linked: 'web' })) {
    renameSync(join(project.one(id).worktree, name, '.git'), join(project.home, `${name}.git`))
    await project.workstreams.merge(project.batch().id, id)
  }
  expect(await project.rested()).toMatchObject({ init: 'merged', linked: 'merged' })
  expect([project.read('app/main.txt'), project.read('web/main.txt')]).toEqual(['code\n', 'code\n'])
})

test.runIf(IS_FULL)(
  'a commit that a submodule was moved away from keeps its worktree, and a hidden edit is not called merged',
  async () => {
    const project = await startRepository({ 'conf.txt': 'old\n' })
    project.addSubmodule('lib', { a: '1' })
    const commitInside = 'echo p > lib/p.txt; git -C lib add .; git -C lib commit -qm p; git -C lib checkout -q HEAD~1'
    const states = await project.run({
      hides: 'build: git update-index --assume-unchanged conf.txt; echo new > conf.txt; echo y > y.txt',
      leaves: `build: echo x > x.txt; ${commitInside}`,
    })
    expect(states).toEqual({ hides: 'waiting', leaves: 'merged' })
    expect(project.one('hides').problem).toContain('conf.txt')
    const { kept } = await project.cleanup()
    expect(kept.find(({ id }) => id === 'leaves').reason).toContain('exist nowhere else')
  },
)
