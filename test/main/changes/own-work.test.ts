import { chmodSync, existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { bytesOf, textOf } from '#main/host/projects/git/names.ts'
import { initRepository } from '../../support/git.ts'
import { until } from '../../support/services.ts'
import { setUp } from './set-up.ts'

const remove = (box, path) => rmSync(join(box.owner.folder, path), { recursive: true })

function nest(box, path, files) {
  box.write({ [`${path}/.keep`]: '' })
  initRepository(join(box.owner.folder, path), box.owner.home).commit(files)
}

test.each(['input', 'true'])('line endings come back as they were with autocrlf=%s', async (setting) => {
  const box = await setUp('app')
  box.git('config', 'core.autocrlf', setting)
  const before = { 'app/dos "é"\n': '1\r\n', 'app/unix': '1\n', 'app/mixed': '1\r\n2\n' }
  const after = { 'app/dos "é"\n': '3\n', 'app/unix': '3\r\n', 'app/mixed': '3\n4\r\n' }
  const contents = () => Object.fromEntries(Object.keys(before).map((path) => [path, box.read(path)]))
  box.write(before)
  const first = await box.turn()
  box.write(after)
  await box.rewind(first)
  expect(contents()).toEqual(before)
  box.git('gc', '--quiet', '--prune=now')
  await box.undo()
  expect(contents()).toEqual(after)
})

test('what a filter strips comes back, and what a filter encrypts is not kept in the clear', async () => {
  const box = await setUp()
  box.git('config', 'filter.strip.clean', 'sed /^output/d')
  for (const way of ['clean', 'smudge']) box.git('config', `filter.crypt.${way}`, 'tr a-z n-za-m')
  box.commit({ '.gitattributes': 'notebook filter=strip\nsecret filter=crypt\n', notebook: 'one\n' })
  box.write({ notebook: 'two\noutput 2\n', secret: 'password' })
  const first = await box.turn()
  box.commit({ notebook: 'three\noutput 3\n', secret: 'other' })
  await box.rewind(first)
  expect([box.read('notebook'), box.read('secret')]).toEqual(['two\noutput 2\n', 'password'])
  await box.undo()
  expect(box.read('notebook')).toBe('three\noutput 3\n')
  box.write({ '.git/objects/info/alternates': '../signalbox/objects\n../signalbox/sessions/one/objects\n' })
  const stored = box.git('cat-file', '--batch-all-objects', '--batch')
  expect([stored.includes('output 2'), stored.includes('password')]).toEqual([true, false])
})

test('a folder that became a submodule is rewound, and the undo gives its uncommitted work back', async () => {
  const box = await setUp()
  box.commit({ 'lib/a': '1' })
  const first = await box.turn()
  box.git('rm', '--quiet', '-r', 'lib')
  nest(box, 'lib', { a: '2' })
  box.git('submodule', '--quiet', 'add', './lib', 'lib')
  box.git('config', '--file=.gitmodules', 'submodule.lib.ignore', 'all')
  box.write({ 'lib/a': 'mine' })
  expect(await box.rewind(first)).toEqual({ ok: true })
  expect([box.read('lib/a'), box.read('lib/.git/HEAD')]).toEqual(['1', 'ref: refs/heads/main\n'])
  await box.undo()
  expect(box.read('lib/a')).toBe('mine')
})

test.each([
  ['vendor/lib', true],
  ['vendor/lib', false],
  ['vendor', false],
])('a file does not come back over a repository at %s (staged: %s)', async (path, staged) => {
  const box = await setUp()
  box.commit({ vendor: '1' })
  const first = await box.turn()
  remove(box, 'vendor')
  nest(box, path, { a: 'mine' })
  if (staged) box.git('-c', 'advice.addEmbeddedRepo=false', 'add', '--no-warn-embedded-repo', '.')
  await box.rewind(first)
  expect([box.read(`${path}/a`), box.read(`${path}/.git/HEAD`)]).toEqual(['mine', 'ref: refs/heads/main\n'])
})

test('a private file stays private, and a script can be run again', async () => {
  const box = await setUp()
  box.write({ key: '1' }, { mode: 0o600 })
  box.write({ script: '1' }, { mode: 0o700 })
  const first = await box.turn()
  box.write({ key: '2' })
  chmodSync(join(box.owner.folder, 'script'), 0o600)
  await box.rewind(first)
  expect(['key', 'script'].map((path) => statSync(join(box.owner.folder, path)).mode & 0o777)).toEqual([0o600, 0o700])
})

test('any bytes survive as a name', () =>
  fc.assert(
    fc.property(fc.uint8Array(), fc.string({ unit: 'grapheme' }), (bytes, folder) => {
      const name = Buffer.concat([Buffer.from(`${folder}/`), bytes])
      expect(bytesOf(textOf(name))).toEqual(name)
      expect(textOf(name).startsWith(`${folder}/`)).toBe(true)
    }),
    { seed: 7 },
  ))

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is rewound, restored and committed', async () => {
  const box = await setUp('äpp')
  box.identify()
  const file = Buffer.concat([Buffer.from(`${box.owner.folder}/äpp/`), Buffer.from('café', 'latin1')])
  const first = await box.turn()
  writeFileSync(file, '1')
  expect(await box.rewind(first)).toEqual({ ok: true })
  expect(existsSync(file)).toBe(false)
  await box.undo()
  expect(readFileSync(file, 'utf8')).toBe('1')
  expect(await box.commitFiles(await box.paths())).toEqual({ ok: true })
  expect(box.git('status', '--porcelain')).toBe('')
})

test('a linked worktree has its own branch and files, and its checkpoints go even after it has', async () => {
  const box = await setUp('linked')
  box.commit({ a: '1' })
  box.git('worktree', 'add', '--quiet', '-b', 'fix/cents', 'linked')
  const first = await box.turn()
  box.write({ a: '2', 'linked/a': '2' })
  await box.rewind(first)
  expect([box.read('a'), box.read('linked/a')]).toEqual(['2', '1'])
  expect((await box.api.currentBranch({ session: 'one' })).value).toBe('fix/cents')
  box.git('worktree', 'remove', 'linked')
  expect(box.hasCheckpoints()).toBe(true)
  await box.owner.sessions.remove('one')
  await until(box.hasCheckpoints).toBe(false)
})

test('a checkpoint waits for the rewind of another session in its folder', async () => {
  const box = await setUp()
  const first = await box.turn()
  box.write({ a: '1' })
  const other = { id: 'two', folder: box.owner.folder }
  const rewinding = box.owner.tracker.restore({ ...other, id: 'one' }, { kind: 'undo', checkpoint: first.id }, () => {})
  await box.owner.tracker.beforePrompt(other, { id: 'next', text: 'Go' }, true, new AbortController().signal)
  await rewinding
  expect(await box.owner.tracker.list(other, 'session')).toEqual({ files: [], total: 0, checkpoints: ['next'] })
})

test('a file in conflict is not committed with its markers', async () => {
  const box = await setUp()
  box.identify()
  box.commit({ a: '1' })
  box.write({ a: '2' })
  box.git('stash', '--quiet')
  box.commit({ a: '3' })
  expect(() => box.git('stash', 'pop')).toThrow()
  const own = box.own()
  expect((await box.commitFiles(['a'])).error).toMatch(/^a is in conflict/)
  expect(box.own()).toEqual(own)
})

test.each([
  ['a', 'a/c'],
  ['a/c', 'a'],
])('a commit of %s that became %s is refused, and its staged version stays', async (was, is) => {
  const box = await setUp()
  box.identify()
  box.commit({ [was]: '1' })
  box.write({ [was]: 'staged' })
  box.git('add', was)
  remove(box, 'a')
  box.write({ [is]: '2', other: '1' })
  const own = box.own()
  expect((await box.commitFiles([is])).error).toMatch(/^a has changed between a file and a folder/)
  expect(box.own()).toEqual(own)
  expect(await box.commitFiles(['other'])).toEqual({ ok: true })
  expect(box.git('show', `:${was}`)).toBe('staged')
})
