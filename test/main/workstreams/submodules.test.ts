import { existsSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { spec, startYard } from './harness.ts'

test('a worktree has its submodules, and work in one is merged only once it is committed there', async () => {
  const yard = await startYard()
  const upstream = yard.addSubmodule('vendor/lib', { 'lib.txt': 'lib\n' })
  // A worktree gets its submodule from the user's own, and needs no remote.
  renameSync(upstream.folder, `${upstream.folder}-offline`)
  const states = await yard.run({
    patch: spec({ verify: 'test -e vendor/lib/patch.txt' }, 'build: echo patch > vendor/lib/patch.txt'),
    reads: spec({ verify: 'test -e vendor/lib/lib.txt' }, 'build: cp vendor/lib/lib.txt copy.txt'),
  })
  expect([states, yard.read('copy.txt')]).toEqual([{ patch: 'waiting', reads: 'merged' }, 'lib\n'])
  expect(yard.one('patch')).toMatchObject({
    diff: { files: 1 },
    problem: expect.stringContaining('vendor/lib/patch.txt'),
  })

  const lib = join(yard.one('patch').worktree, 'vendor/lib')
  expect(yard.git('-C', lib, 'remote', 'get-url', 'origin').trim()).toBe(upstream.folder)
  yard.git('-C', lib, 'add', '.')
  yard.git('-C', lib, 'commit', '--quiet', '--message=Patch')
  await yard.workstreams.merge(yard.batch().id, 'patch')
  expect(await yard.rested()).toEqual({ patch: 'merged', reads: 'merged' })
  const { files } = (await yard.workstreams.diff(yard.batch().id, 'patch')).value
  expect(files).toMatchObject([{ path: 'vendor/lib', submodule: true }])
  expect([yard.read('vendor/lib/patch.txt'), yard.git('status', '--porcelain')]).toEqual(['patch\n', ''])
  expect(yard.git('-C', 'vendor/lib', 'branch', '--contains')).toContain('signalbox/patch-')

  writeFileSync(join(lib, 'lib.txt'), 'later')
  expect((await yard.cleanup()).kept).toMatchObject([{ reason: 'It has uncommitted changes: vendor/lib/lib.txt.' }])
  yard.git('-C', lib, 'stash', '--quiet')
  expect((await yard.cleanup()).kept).toMatchObject([{ reason: expect.stringContaining('a stash that exist nowhere') }])
  yard.git('-C', lib, 'stash', 'drop', '--quiet')
  expect((await yard.cleanup()).kept).toEqual([])
  expect([existsSync(lib), yard.git('worktree', 'list').trim().split('\n').length]).toEqual([false, 1])
})

test('a submodule that a rebase left behind does not take the base’s update back', async () => {
  const yard = await startYard()
  yard.addSubmodule('lib', { a: '1' })
  const single = await yard.startSingle('build: echo a > a.txt')
  yard.write({ 'lib/a': '2' })
  yard.git('-C', 'lib', 'commit', '--quiet', '--all', '--message=Update')
  yard.commit({})
  const updated = yard.git('rev-parse', 'main:lib')
  single.git('rebase', '--quiet', 'main')
  expect(await single.merge()).toBe('merged')
  expect([yard.git('rev-parse', 'main:lib'), yard.read('a.txt')]).toEqual([updated, 'a\n'])
})

test('work that git would merge as a bare link, or not at all, waits and is kept', async () => {
  const yard = await startYard()
  yard.addSubmodule('vendor/lib', { a: '1' })
  yard.git('submodule', '--quiet', 'deinit', 'vendor/lib')
  const base = yard.tip()
  const nest = (name) => `build: git init -q ${name}; echo code > ${name}/main.txt`
  const states = await yard.run({
    stray: 'build: echo patch > vendor/lib/patch.txt; echo a > a.txt',
    init: nest('app'),
    linked: `${nest('web')}; git -C web add .; git -C web commit -qm Web; git add . 2>&1; git commit -qm Link`,
  })
  expect([states, yard.tip()]).toEqual([{ stray: 'waiting', init: 'waiting', linked: 'waiting' }, base])
  expect(yard.one('stray').problem).toContain('would not merge vendor/lib/patch.txt')
  expect(yard.one('init').problem).toMatch(/^app is a repository of its own.*move app\/\.git out/)
  expect(yard.one('linked').problem).toContain('git rm --cached web')
  expect((await yard.cleanup()).removed).toEqual([])

  yard.git('-C', yard.one('linked').worktree, 'rm', '--quiet', '--cached', 'web')
  for (const [id, name] of Object.entries({ init: 'app', linked: 'web' })) {
    renameSync(join(yard.one(id).worktree, name, '.git'), join(yard.home, `${name}.git`))
    await yard.workstreams.merge(yard.batch().id, id)
  }
  expect(await yard.rested()).toMatchObject({ init: 'merged', linked: 'merged' })
  expect([yard.read('app/main.txt'), yard.read('web/main.txt')]).toEqual(['code\n', 'code\n'])
})
