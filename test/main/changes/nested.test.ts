import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { initRepository } from '../../support/git.ts'
import { setUp } from './set-up.ts'

test.each(['', 'app/'])('from "%s", edits in a submodule are listed, rewound and given back', async (below) => {
  const box = await setUp(below)
  box.commit({ [`${below}a`]: '1' })
  const lib = `${below}vendor/lib`
  box.addSubmodule(lib, { '.gitignore': '*.o\n', '.gitattributes': 'edited eol=crlf\n', edited: '1\n', gone: '1' })
  box.write({ [`${lib}/mine`]: 'before' })
  const first = await box.turn()
  expect(await box.paths()).toEqual([])

  box.write({ [`${lib}/edited`]: '2\n', [`${lib}/new`]: '2', [`${lib}/mine`]: 'after', [`${lib}/a.o`]: '2' })
  rmSync(join(box.owner.folder, lib, 'gone'))
  box.git('-C', lib, 'commit', '--quiet', '--message=Remove', 'gone')
  const names = ['edited', 'gone', 'mine', 'new']
  expect(await box.paths()).toEqual(names.map((name) => `vendor/lib/${name}`))
  expect((await box.commitFiles(['vendor/lib/new'])).error).toMatch(/belongs to the repository in vendor\/lib/)

  const contents = () => [...names, 'a.o'].map((name) => box.read(`${lib}/${name}`))
  expect(await box.rewind(first)).toEqual({ ok: true })
  expect(contents()).toEqual(['1\r\n', '1', 'before', null, '2'])
  await box.undo()
  expect(contents()).toEqual(['2\n', null, 'after', '2', '2'])
})

test.runIf(IS_FULL)(
  'a submodule that is not checked out shows the files written into it, and not those of its checkout',
  async () => {
    const box = await setUp()
    box.commit({ a: '1' })
    box.addSubmodule('lib', { a: '1', b: '1' })
    box.git('submodule', '--quiet', 'deinit', 'lib')
    const first = await box.turn()
    box.write({ 'lib/patch.txt': 'stray' })
    expect(await box.paths()).toEqual(['lib/patch.txt'])
    await box.rewind(first)
    expect([readdirSync(join(box.owner.folder, 'lib')), box.git('status', '--porcelain')]).toEqual([[], ''])
    await box.undo()
    expect(box.read('lib/patch.txt')).toBe('stray')

    await box.rewind(first)
    box.git('submodule', '--quiet', 'update', '--init')
    box.write({ 'lib/b': '2' })
    expect(await box.paths()).toEqual(['lib/b'])
    await box.rewind(first)
    expect([box.read('lib/a'), box.read('lib/b')]).toEqual(['1', '1'])
  },
)

test('a repository inside the folder is seen into, even once it is deleted, and another worktree is not', async () => {
  const box = await setUp()
  box.commit({ a: '1' })
  box.write({ 'app/uncommitted': '1', 'broken/.git': 'gitdir: nowhere', 'broken/a': '1' })
  initRepository(join(box.owner.folder, 'app'), box.owner.home).commit({ 'src/main': 'only here' })
  box.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},broken`)
  const first = await box.turn()
  expect(first.warning).toMatch(/^The repository in broken is not checkpointed/)

  box.git('worktree', 'add', '--quiet', 'other')
  rmSync(join(box.owner.folder, 'app'), { recursive: true })
  expect(await box.paths()).toEqual(['app/src/main', 'app/uncommitted'])
  expect(await box.rewind(first)).toEqual({ ok: true })
  expect(['app/src/main', 'other/a', 'broken/a'].map((path) => box.read(path))).toEqual(['only here', '1', '1'])
})
