import { existsSync, lstatSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { openRepository } from '#main/host/projects/git/repository.ts'
import { processesIn } from '../../support/processes-in.ts'
import { startOwner, until } from '../../support/services.ts'
import { setUp } from './set-up.ts'

const SIX_MB = 'x'.repeat(6 * 1024 * 1024)
const stalled = (store) => new Promise(store.onProblem)

test('checkpoints need no commit or identity, run no hook, and go with their session', async () => {
  const box = await setUp()
  const hook = `#!/bin/sh\ntouch "${box.owner.home}/hooked"\n`
  box.write({ '.git/hooks/reference-transaction': hook, '.git/hooks/post-index-change': hook }, { mode: 0o755 })
  const own = box.own()
  const first = await box.turn()
  expect(first.warning).toBe(undefined)
  const names = ['*', '-a\tb\n.txt', ':(top)é', 'deep/er/x']
  box.write(Object.fromEntries(names.map((name) => [name, name])))
  expect(await box.paths()).toEqual(names)

  await box.restore({ kind: 'revert', scope: 'turn', path: '*' })
  expect(await box.paths()).toEqual(names.slice(1))
  await box.rewind(first)
  expect(existsSync(join(box.owner.folder, 'deep'))).toBe(false)
  await box.undo()
  expect(names.map((name) => box.read(name))).toEqual([null, ...names.slice(1)])
  expect(box.own()).toEqual(own)

  expect(box.hasCheckpoints()).toBe(true)
  await box.owner.sessions.remove('one')
  await until(box.hasCheckpoints).toBe(false)
  expect(existsSync(join(box.owner.home, 'hooked'))).toBe(false)
})

test('a rewind and its undo each give back exactly the files that were there', async () => {
  const box = await setUp('app')
  const app = join(box.owner.folder, 'app')
  const name = fc.constantFrom('a', ' b', '[c]', 'd\n', ':e', 'é\t1')
  const file = fc.tuple(fc.array(name, { minLength: 1, maxLength: 2 }), fc.constantFrom('', '1\r\n', '2\n', '\0'))
  const contents = () =>
    readdirSync(app, { recursive: true })
      .sort()
      .map((path) => [path, lstatSync(join(app, path)).isFile() && box.read(`app/${path}`)])
  function become(files) {
    for (const entry of readdirSync(app)) rmSync(join(app, entry), { recursive: true })
    for (const [parts, content] of files) box.write({ [join('app', ...parts)]: content })
    return contents()
  }
  const files = fc.uniqueArray(file, { selector: ([parts]) => parts[0], minLength: 2, maxLength: 6 })
  await fc.assert(
    fc.asyncProperty(files, files, async (first, second) => {
      const before = become(first)
      const turn = await box.turn()
      const after = become(second)
      await box.rewind(turn)
      expect(contents()).toEqual(before)
      await box.undo()
      expect(contents()).toEqual(after)
    }),
    { seed: 7, numRuns: 6 },
  )
})

test('in a subfolder, nothing outside it is listed, put back or committed', async () => {
  const box = await setUp('äpp')
  box.commit({ 'äpp/a': '1', 'äpp/gone': '1', outside: '1' })
  const first = await box.turn()
  box.write({ 'äpp/a': '2', 'äpp/new': '2', outside: '2', beside: '2' })
  rmSync(join(box.owner.folder, 'äpp/gone'))
  expect(await box.paths()).toEqual(['a', 'gone', 'new'])
  await box.restore({ kind: 'revert', scope: 'session', path: '../outside' })
  await box.rewind(first)
  const contents = () => ['äpp/a', 'äpp/gone', 'äpp/new', 'outside', 'beside'].map((path) => box.read(path))
  expect(contents()).toEqual(['1', '1', null, '2', '2'])
  await box.undo()
  expect(contents()).toEqual(['2', null, '2', '2', '2'])

  box.git('config', 'user.name', 'Ada')
  box.git('config', 'user.email', 'ada@example.com')
  box.git('add', 'outside')
  expect(await box.commitFiles(['a', 'gone', 'new', '../beside'])).toEqual({ ok: true })
  expect(box.git('status', '--porcelain')).toBe('M  outside\n?? beside\n')
  expect(box.git('log', '-1', '--format=%s')).toBe('-m $(x)\n')
})

test('a file that was or is ignored, or too large to keep, is never put back', async () => {
  const box = await setUp()
  box.write({
    '.gitignore': '.env\nbuild/\n',
    '.env': 'key',
    'build/out': '1',
    later: '1',
    shrinks: SIX_MB,
    grows: '1',
  })
  const first = await box.turn()
  expect(first.warning).toMatch(/more than 5 MB.*shrinks/)
  expect((await box.turn()).warning).toBe(undefined)
  box.write({ '.gitignore': 'later\n', later: '2', shrinks: '2', grows: SIX_MB })
  expect(await box.paths()).toEqual(['.gitignore'])
  await box.rewind(first)
  expect(['.env', 'build/out', 'later', 'shrinks'].map((path) => box.read(path))).toEqual(['key', '1', '2', '2'])
  expect(box.read('grows').length).toBe(SIX_MB.length)
})

test.each(['--assume-unchanged', '--skip-worktree'])('edits hidden by %s are not overwritten', async (flag) => {
  const box = await setUp()
  box.commit({ config: '1' })
  const first = await box.turn()
  box.commit({ config: '2' })
  box.git('update-index', flag, 'config')
  box.write({ config: 'mine', other: '1' })
  await box.rewind(first)
  expect([box.read('config'), box.read('other')]).toEqual(['mine', null])
})

test('a folder that became a link is put back, and what the link led to is left alone', async () => {
  const box = await setUp()
  box.commit({ 'lib/a': '1' })
  const first = await box.turn()
  box.write({ '../elsewhere/a': 'theirs' })
  rmSync(join(box.owner.folder, 'lib'), { recursive: true })
  symlinkSync('../elsewhere', join(box.owner.folder, 'lib'))
  expect(await box.rewind(first)).toEqual({ ok: true })
  expect([box.read('lib/a'), box.read('../elsewhere/a')]).toEqual(['1', 'theirs'])
  await box.undo()
  expect(lstatSync(join(box.owner.folder, 'lib')).isSymbolicLink()).toBe(true)
})

test('a file does not come back over a folder that holds an ignored file', async () => {
  const box = await setUp()
  box.commit({ '.gitignore': '*.log\n', out: '1' })
  const first = await box.turn()
  rmSync(join(box.owner.folder, 'out'))
  box.write({ 'out/run.log': 'mine' })
  expect((await box.rewind(first)).error).toMatch(/^out\/.* is in the way/)
  expect(box.read('out/run.log')).toBe('mine')
})

test.each(['', 'app'])('a merge in conflict is checkpointed from "%s", and stays in conflict', async (below) => {
  const box = await setUp(below)
  box.commit({ a: '1', 'app/b': '1' })
  box.git('checkout', '--quiet', '-b', 'other')
  box.commit({ a: '2' })
  box.git('checkout', '--quiet', 'main')
  box.commit({ a: '3' })
  expect(() => box.git('merge', 'other')).toThrow()
  const own = box.own()
  expect((await box.turn()).warning).toBe(undefined)
  expect(box.own()).toEqual(own)
})

test('a folder that its repository ignores says so', async () => {
  const box = await setUp('scratch/app')
  box.write({ '.gitignore': 'scratch/\n', 'scratch/app/a': '1' })
  await box.turn()
  expect((await box.list()).remark).toMatch(/ignores this folder/)
})

test('too many untracked files skip the checkpoint with a warning, and the prompt goes on', async () => {
  const box = await setUp()
  for (let n = 0; n <= 5000; n++) writeFileSync(join(box.owner.folder, `${n}`), '')
  expect(await box.turn()).toMatchObject({ text: 'Go', warning: expect.stringMatching(/No checkpoint.*5,000/) })
  expect((await box.list()).checkpoints).toEqual([])
})

test('the agent is told of a rewind once, and not inside a command', async () => {
  const box = await setUp()
  const first = await box.turn()
  box.write({ a: '1' })
  await box.rewind(first)
  expect((await box.turn('/compact')).text).toBe('/compact')
  expect((await box.turn('Next')).text).toMatch(/put these files back.*: a\..*\n\nNext$/)
  expect((await box.turn('Again')).text).toBe('Again')
})

test('a commit that a hook refuses says why, and leaves nothing staged', async () => {
  const box = await setUp()
  box.commit({ a: '1' })
  box.git('config', 'user.name', 'Ada')
  box.git('config', 'user.email', 'ada@example.com')
  box.write({ '.git/hooks/pre-commit': '#!/bin/sh\necho Lint failed; exit 1\n' }, { mode: 0o755 })
  box.write({ a: '2', b: '2' })
  expect((await box.commitFiles(['a', 'b'])).error).toContain('Lint failed')
  expect(box.git('status', '--porcelain')).toBe(' M a\n?? b\n')
})

test('files are not put back while any agent works in the folder', async () => {
  const box = await setUp()
  const first = await box.turn()
  box.write({ a: '1' })
  const other = await box.owner.start('echo', { prompt: 'Busy' })
  expect((await box.rewind(first)).error).toMatch(/“Busy” is working in this folder/)
  expect(box.read('a')).toBe('1')
  await other.close('stopped')
  expect(await box.rewind(first)).toEqual({ ok: true })
})

test.each(['stop', 'quit'])(
  'a %s during a slow checkpoint ends git, and the agent never gets the prompt',
  async (how) => {
    const box = await setUp()
    box.git('config', 'filter.slow.clean', 'sleep 600')
    box.write({ '.gitattributes': 'a filter=slow\n', a: '1' })
    const filters = () => processesIn(box.owner.home).filter((line) => line.includes('sleep'))
    const session = await box.owner.start('echo', { prompt: 'Wait' })
    await until(filters).not.toEqual([])
    if (how === 'stop') session.stop()
    else await session.close('quit')
    await until(filters).toEqual([])
    await until(session.items).toMatchObject([{ text: 'Wait' }, { kind: 'turn', outcome: 'interrupted' }])

    box.git('config', '--unset', 'filter.slow.clean')
    session.submit('Now')
    await until(() => session.lines('stdin')).toEqual(['Now'])
  },
)

test('a machine with no git says so', async () => {
  const { home, folder } = await startOwner({})
  const opened = await openRepository(folder, { HOME: home, PATH: home }, new AbortController().signal)
  expect(opened.error).toMatch(/Git was not found/)
})

test('a session that is deleted during a rewind leaves the store working', async () => {
  const box = await setUp()
  const { store, sessions } = box.owner
  const first = await box.turn()
  box.write({ a: '1' })
  await Promise.all([box.rewind(first), sessions.remove('one')].map((work) => Promise.race([work, stalled(store)])))
  expect(store.problem()).toBeUndefined()
})
