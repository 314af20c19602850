import { chmodSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { setUp } from './set-up.ts'

test('a rename is one entry that is reverted whole, and a change of mode says so', async () => {
  const box = await setUp('app')
  const text = 'one\ntwo\nthree\nfour\n'
  box.commit({ 'app/old': text, 'app/run.sh': 'true\n' })
  await box.turn()
  renameSync(join(box.owner.folder, 'app/old'), join(box.owner.folder, 'app/new\t1'))
  box.write({ 'app/new\t1': `${text}five\n` })
  chmodSync(join(box.owner.folder, 'app/run.sh'), 0o755)
  expect((await box.list()).files).toMatchObject([
    { path: 'new\t1', renamedFrom: 'old', lines: { added: 1, removed: 0 }, uncommitted: true },
    { path: 'run.sh', modes: { before: 'file', after: 'executable' } },
  ])
  expect(await box.texts('new\t1')).toEqual({ oldText: text, newText: `${text}five\n` })
  await box.restore({ kind: 'revert', scope: 'session', path: 'new\t1', renamedFrom: 'old' })
  expect([box.read('app/old'), await box.paths()]).toEqual([text, ['run.sh']])
})

test('a file in Git LFS has its real size and text, and comes back whatever LFS has pruned', async () => {
  const box = await setUp()
  box.git('lfs', 'install', '--local')
  box.commit({ '.gitattributes': '*.csv filter=lfs -text\n', 'data.csv': 'a\n' })
  box.write({ 'data.csv': 'a\nb\n' })
  const first = await box.turn()
  box.write({ 'data.csv': 'a\nb\nc\n', 'image.csv': '\0'.repeat(2000) })
  rmSync(join(box.owner.folder, '.git/lfs'), { recursive: true })
  expect((await box.list()).files).toMatchObject([
    { path: 'data.csv', lfs: { before: 4, after: 6 }, lines: undefined },
    { path: 'image.csv', lfs: { after: 2000 }, lines: undefined },
  ])
  expect(await box.texts('data.csv')).toEqual({ oldText: 'a\nb\n', newText: 'a\nb\nc\n' })
  const [image] = (await box.api.changedTexts({ session: 'one', scope: 'turn', paths: ['image.csv'] })).value
  expect(image.error).toContain('binary')
  expect(await box.rewind(first)).toEqual({ ok: true })
  expect([box.read('data.csv'), box.read('image.csv')]).toEqual(['a\nb\n', null])
  await box.undo()
  expect([box.read('data.csv'), box.read('image.csv').length]).toEqual(['a\nb\nc\n', 2000])
})
