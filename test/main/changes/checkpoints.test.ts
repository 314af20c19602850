import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdirSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createTracker } from '#main/host/projects/changes/tracker.ts'
import { openStoreAt, writeOldDatabase } from '../../support/old-database.ts'
import { setUp } from './set-up.ts'

/** Leaves the repository nothing that its branches and index do not need. */
function collectGarbage(box) {
  box.git('reflog', 'expire', '--expire=now', '--all')
  box.git('gc', '--quiet', '--prune=now')
}

test('nothing of a checkpoint leaves with a mirror push or a bundle, or shows in the log', async () => {
  const box = await setUp()
  box.commit({ a: '1' })
  box.write({ '.env': 'KEY=secret' })
  const first = await box.turn()
  box.write({ '.env': 'KEY=secret too' })
  await box.rewind(first)

  const mirror = join(box.owner.home, 'mirror')
  mkdirSync(mirror)
  box.git('init', '--quiet', '--bare', mirror)
  box.git('push', '--quiet', '--mirror', mirror)
  box.git('bundle', 'create', '--quiet', '../all.bundle', '--all')
  expect(box.git('-C', mirror, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\n')
  expect(box.git('bundle', 'list-heads', '../all.bundle')).toMatch(/^\w+ refs\/heads\/main\n\w+ HEAD\n$/)
  expect(box.git('log', '--all', '--reflog', '--format=%s')).toBe('Start\n')
  expect(box.git('cat-file', '--batch-all-objects', '--batch')).not.toContain('secret')
})

test('a checkpoint outlives the commits and staged files that it shared objects with', async () => {
  const box = await setUp()
  box.commit({ committed: 'first', 'deep/same': 'same' })
  box.write({ staged: 'staged', untracked: 'untracked' })
  box.git('add', 'staged')
  const first = await box.turn()
  box.commit({ committed: 'second' })
  const second = await box.turn()
  box.write({ committed: '3', staged: '3', untracked: '3', 'deep/same': '3' })
  box.git('checkout', '--quiet', '--orphan', 'rewritten')
  box.commit({})
  box.git('branch', '-D', 'main')
  collectGarbage(box)

  const contents = () => ['committed', 'staged', 'untracked', 'deep/same'].map((path) => box.read(path))
  expect(await box.rewind(second)).toEqual({ ok: true })
  expect(contents()).toEqual(['second', 'staged', 'untracked', 'same'])
  expect(await box.rewind(first)).toEqual({ ok: true })
  expect(contents()).toEqual(['first', 'staged', 'untracked', 'same'])
  expect(box.git('fsck', '--no-dangling')).toBe('')
})

test.each(['at the start', 'at their first use'])('the refs of release 0.1.0 are moved %s', async (when) => {
  const box = await setUp()
  const { catalog, folder } = box.owner
  box.commit({ a: '1' })
  box.write({ '.env': 'KEY=secret\n', '../raw': 'KEY=secret\r\n' })
  box.git('add', '.env')
  const [id, tree] = [randomUUID(), box.git('write-tree').trim()]
  const original = box.git('hash-object', '-w', '../raw').trim()
  const record = JSON.stringify({ tree, leftOut: [], originals: [['.env', original]] })
  const commit = box.git('commit-tree', '-m', 'Signalbox checkpoint', '-m', record, tree).trim()
  box.git('update-ref', `refs/signalbox/old/${id}`, commit)
  box.git('update-index', '--cacheinfo', `100644,${original},.env`)
  box.git('update-ref', `refs/signalbox/old/${id}-originals`, box.git('write-tree').trim())
  box.git('rm', '--quiet', '--force', '.env')
  const ledger = { turns: [id], untold: [], gitFolder: join(folder, '.git'), skipped: false }
  const sessions = [{ id: 'old', folder }]
  const store = await openStoreAt(writeOldDatabase({ sessions, state: { 'checkpoints:old': ledger } }))
  onTestFinished(store.close)

  const tracker = createTracker(store, catalog.loginEnvironment)
  onTestFinished(tracker.close)
  const session = { id: 'old', folder }
  if (when === 'at the start') await tracker.moveRefs()
  else expect((await tracker.list(session, 'session')).files).toMatchObject([{ path: '.env', after: null }])
  expect(box.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main\n')
  collectGarbage(box)
  expect(await tracker.restore(session, { kind: 'rewind', checkpoint: id, prompt: 'Go' }, () => {})).toEqual({
    ok: true,
  })
  expect(box.read('.env')).toBe('KEY=secret\r\n')
})

test('looking at changes writes nothing, in the repository, a submodule or Git LFS', async () => {
  const box = await setUp()
  box.git('lfs', 'install', '--local')
  box.commit({ '.gitattributes': '*.bin filter=lfs -text\n', 'model.bin': '0' })
  box.addSubmodule('lib', { a: '0' })
  const first = await box.turn()
  const gitFolder = join(box.owner.folder, '.git')
  const stored = () =>
    readdirSync(gitFolder, { recursive: true })
      .filter((path) => statSync(join(gitFolder, path)).isFile())
      .map((path) => [path, statSync(join(gitFolder, path)).size])
  const before = stored()
  for (const line of ['1', '2']) {
    for (const path of ['growing.log', 'model.bin', 'lib/a']) appendFileSync(join(box.owner.folder, path), line)
    expect(await box.paths()).toEqual(['growing.log', 'lib/a', 'model.bin'])
  }
  expect(await box.texts('lib/a')).toEqual({ oldText: '0', newText: '012' })
  const restoration = { kind: 'rewind', checkpoint: first.id, prompt: 'Go' }
  expect((await box.api.previewRestore({ session: 'one', restoration })).value.paths).toHaveLength(3)
  expect(stored()).toEqual(before)
})

test.each([
  [0, { ok: true }],
  [1, { ok: false, error: 'git commit failed: Checked' }],
])('a commit ends with a hook that exits %i, though its background child lives on', async (code, result) => {
  const box = await setUp()
  box.identify()
  box.hook('pre-commit', `sleep 600 & echo $! > ../child; echo Checked; exit ${code}`)
  box.write({ a: '1' })
  const committed = await box.commitFiles(['a'])
  const child = Number(box.read('../child'))
  expect(process.kill(child), 'the child was still there').toBe(true)
  expect(committed).toEqual(result)
})

test('a session that is deleted just before a quit leaves no checkpoint behind', async () => {
  const box = await setUp()
  box.commit({ a: '1' })
  await box.turn()
  void box.owner.sessions.remove('one')
  await box.owner.close()
  expect(box.hasCheckpoints()).toBe(false)
})
