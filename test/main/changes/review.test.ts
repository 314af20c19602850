import { chmodSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { serveContract } from '../../support/contract.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { startRepository } from '../workstreams/harness.ts'
import { setUp } from './set-up.ts'

/** The review of one session, as a client asks for it. */
async function reviewOf(services, session) {
  const client = await (await serveContract(services))()
  const list = (scope) => client.must('changes', { session, scope })
  const seen = async (path, scope) => {
    const { before, after } = (await list(scope)).files.find((file) => file.path === path)
    return { before, after }
  }
  return {
    list,
    seen,
    must: (name, input) => client.must(name, { session, ...input }),
    paths: async (scope) => (await list(scope)).files.map(({ path }) => path),
    revert: (restoration) => client.call('restoreFiles', { session, restoration }),
  }
}

async function start() {
  const box = await setUp()
  return { ...box, ...(await reviewOf(box.owner, 'one')) }
}

const line = (start) => ({ old: { start, count: 1 }, new: { start, count: 1 } })

test('each scope has its own start, and says what is committed', async () => {
  const box = await start()
  box.write({ first: 'x\n' })
  expect(await box.paths('uncommitted')).toEqual(['first'])
  box.commit({ base: '1\n' })
  expect(await box.list('branch')).toMatchObject({ base: undefined, hasFailed: true, total: 0 })
  box.git('switch', '--quiet', '--create', 'topic')
  box.commit({ earlier: '1\n' })
  box.write({ mine: '1\n' })
  await box.turn()
  box.write({ one: '1\n' })
  box.git('add', 'one')
  box.git('commit', '--quiet', '--message=One')
  await box.turn()
  box.write({ two: '1\n' })

  expect(await box.paths('turn')).toEqual(['two'])
  expect(await box.paths('uncommitted')).toEqual(['mine', 'two'])
  expect(await box.paths('branch')).toEqual(['earlier', 'mine', 'one', 'two'])
  expect(await box.list()).toMatchObject({
    scope: 'session',
    base: 'main',
    otherUncommitted: ['mine'],
    files: [
      { path: 'one', uncommitted: false },
      { path: 'two', uncommitted: true },
    ],
  })

  const own = box.own()
  await box.revert({ kind: 'revert', scope: 'branch', path: 'earlier', seen: await box.seen('earlier', 'branch') })
  expect([box.read('earlier'), box.own()]).toEqual([null, own])
  await box.undo()
  expect(box.read('earlier')).toBe('1\n')
})

test('texts are those of the last listing, whose objects go when the host closes', async () => {
  const box = await start()
  const temporary = scratchFolder()
  vi.stubEnv('TMPDIR', temporary)
  box.commit({ a: 'old\n', big: 'x' })
  box.write({ a: 'listed\n', big: 'x\n'.repeat(1_100_000) })
  const seen = await box.seen('a', 'uncommitted')
  box.write({ a: 'later\n' })
  expect(await box.must('changedTexts', { scope: 'uncommitted', paths: ['big', 'a', '../b'] })).toEqual([
    { ok: false, error: expect.stringContaining('larger than 2 MB') },
    { ok: true, value: { ...seen, oldText: 'old\n', newText: 'listed\n' } },
    { ok: false, error: '../b no longer has any changes.' },
  ])
  await box.list('uncommitted')
  await box.owner.tracker.close()
  expect(readdirSync(temporary)).toEqual([])
})

test('a viewed mark is stored, and holds until the file changes again', async () => {
  const box = await start()
  box.commit({ a: '0\n', b: '0\n' })
  box.write({ a: '1\n' })
  await box.turn()
  box.write({ a: '2\n', b: '2\n' })
  const mark = async (path, scope, viewed = true) =>
    box.must('markViewed', { file: { path, ...(await box.seen(path, scope)) }, viewed })
  const viewed = async (scope) => (await box.list(scope)).viewed.map((each) => each.split(' ')[1])

  await mark('a', 'turn')
  await mark('b', 'turn')
  // More of `a` is uncommitted than the turn showed.
  expect([await viewed('turn'), await viewed('uncommitted')]).toEqual([['a', 'b'], ['b']])
  box.write({ a: '3\n' })
  expect(await viewed('turn')).toEqual(['b'])
  await mark('b', 'turn', false)
  expect(await viewed('turn')).toEqual([])
})

test.each([
  ['plain', (text) => Buffer.from(text)],
  ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ['CRLF that git converts', (text) => Buffer.from(text.replaceAll('\n', '\r\n')), '* text=auto\n'],
  ['BOM', (text) => Buffer.from(`\uFEFF${text}`)],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
])('one hunk of a %s file is reverted, the agent is told, and it is undone', async (_, encode, attributes = '') => {
  const box = await start()
  const file = join(box.owner.folder, 'a')
  const hex = (text) => encode(text).toString('hex')
  box.commit({ a: encode('é1\n2\né3\n4'), '.gitattributes': attributes })
  chmodSync(file, 0o700)
  await box.turn()
  box.write({ a: encode('one\n2\nthree\n4') })
  const seen = await box.seen('a', 'turn')

  expect(await box.revert({ kind: 'revert-hunk', scope: 'turn', path: 'a', seen, hunk: line(2) })).toEqual({ ok: true })
  expect([box.read('a', 'hex'), statSync(file).mode & 0o777]).toEqual([hex('one\n2\né3\n4'), 0o700])
  expect((await box.turn()).text).toContain('took back the change at line 3 of a')
  await box.undo()
  expect(box.read('a', 'hex')).toBe(hex('one\n2\nthree\n4'))
})

test('a revert is refused if the file has changed since it was shown, and a hunk never goes through a link', async () => {
  const box = await start()
  const outside = join(box.owner.home, 'outside')
  writeFileSync(outside, 'secret\n')
  box.commit({ a: '1\n' })
  box.write({ a: '2\n' })
  const seen = await box.seen('a', 'uncommitted')
  box.write({ a: '3\n' })
  for (const how of [{ kind: 'revert' }, { kind: 'revert-hunk', hunk: line(0) }]) {
    const refusal = await box.revert({ ...how, scope: 'uncommitted', path: 'a', seen })
    expect([refusal.error, box.read('a')]).toEqual([expect.stringContaining('has changed since'), '3\n'])
  }

  symlinkSync(outside, join(box.owner.folder, 'link'))
  const link = { scope: 'uncommitted', path: 'link', seen: await box.seen('link', 'uncommitted') }
  const hunk = { old: { start: 0, count: 0 }, new: { start: 0, count: 1 } }
  expect((await box.revert({ kind: 'revert-hunk', ...link, hunk })).error).toContain('cannot be reverted in parts')
  expect(box.read('link')).toBe('secret\n')
})

test('a worktree is reviewed as it would merge, and a commit is proposed from its task', async () => {
  const project = await startRepository()
  const single = await project.startSingle('Add the two letters', 'build: echo a > a.txt; echo b > b.txt')
  const review = await reviewOf(project, single.session)
  expect(await review.list()).toMatchObject({ scope: 'branch', base: 'main', total: 2 })
  const message = await review.must('proposeCommit', { paths: ['a.txt', 'b.txt'] })
  expect(message).toBe('Add the two letters\n\nFiles:\n- a.txt\n- b.txt')

  await review.must('commitFiles', { paths: ['a.txt'], unticked: ['b.txt'], message })
  expect(await review.list()).toMatchObject({ files: [{ path: 'a.txt' }], otherUncommitted: ['b.txt'] })
  // A later commit, in which it had no tick to take away, does not let it into the merge.
  writeFileSync(join(single.worktree, 'c.txt'), 'c\n')
  await review.must('commitFiles', { paths: ['c.txt'], message: 'Add c' })
  expect([await single.merge(), project.read('b.txt')]).toEqual(['merged', null])

  expect(await review.list()).toMatchObject({ readOnlyIn: project.folder, total: 2 })
  expect((await review.revert({ kind: 'revert', scope: 'branch', path: 'a.txt' })).error).toContain('another scope')
  expect(project.read('a.txt')).toBe('a\n')
})
