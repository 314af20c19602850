import { expect, test } from 'vitest'
import { IS_FULL } from '../../support/full.ts'
import { setUp } from './set-up.ts'

const lines = (first, last) => `${first}\n2\n3\n4\n5\n${last}\n`

test.each([
  ['rebase', '--autostash', 'main'],
  ['merge', '--autostash', '--no-edit', 'main'],
  ...(IS_FULL ? [['pull', '--rebase', '--autostash', '.', 'main']] : []),
])('after git %s, a teammate’s changes are neither listed nor put back', async (...command) => {
  const box = await setUp('linked')
  box.commit({ '.gitignore': 'linked\n', shared: lines(1, 6), theirs: '1', removed: '1' })
  box.git('worktree', 'add', '--quiet', '-b', 'work', 'linked')
  box.write({ 'linked/shared': lines('from before', 6) })
  const first = await box.turn()
  box.write({ 'linked/committed': 'mine' })
  box.git('-C', 'linked', 'add', '.')
  box.git('-C', 'linked', 'commit', '--quiet', '--message=Mine')
  box.write({ 'linked/uncommitted': 'mine' })
  box.git('rm', '--quiet', 'removed')
  box.commit({ shared: lines(1, 'teammate'), theirs: '2', added: '2' })
  box.git('-C', 'linked', ...command)

  expect(await box.list()).toMatchObject({ total: 2, remark: expect.stringContaining('commits from elsewhere') })
  expect(await box.paths()).toEqual(['committed', 'uncommitted'])
  box.write({ 'linked/shared': lines('session', 'teammate') })
  const texts = { oldText: lines('from before', 'teammate'), newText: lines('session', 'teammate') }
  expect(await box.texts('shared')).toEqual(texts)

  const contents = () => ['shared', 'theirs', 'added', 'removed', 'committed'].map((name) => box.read(`linked/${name}`))
  await box.rewind(first)
  expect(contents()).toEqual([texts.oldText, '2', '2', null, null])
  await box.undo()
  expect(contents()).toEqual([texts.newText, '2', '2', null, 'mine'])
})

test('the session’s own commits stay listed when they come back by a merge, and a teammate’s submodule does not', async () => {
  const box = await setUp('app')
  box.commit({ 'app/a': '1' })
  const lib = box.addSubmodule('app/lib', { a: '1' })
  lib.commit({ a: '2' })
  box.git('worktree', 'add', '--quiet', '-b', 'team', '../team')
  box.git('-C', '../team', 'update-index', '--cacheinfo', `160000,${lib.git('rev-parse', 'HEAD').trim()},app/lib`)
  box.git('-C', '../team', 'commit', '--quiet', '--message=Update')
  await box.turn()
  box.git('switch', '--quiet', '--create', 'side')
  box.commit({ 'app/a': '2' })
  box.git('switch', '--quiet', 'main')
  box.git('merge', '--quiet', 'side')
  expect(await box.paths()).toEqual(['a'])

  box.git('merge', '--quiet', '--no-edit', 'team')
  box.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'update')
  expect([box.read('app/lib/a'), await box.paths()]).toEqual(['2', ['a']])
})
