import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { withLineEndsOf, withLineFeeds } from '#main/host/projects/files/line-ends.ts'
import { serveContract } from '../../support/contract.ts'
import { initRepository } from '../../support/git.ts'
import { fakeCommand, startOwner } from '../../support/services.ts'

/** A session in a folder of a repository, and a client of its files. */
async function start(below = '') {
  const owner = await startOwner({ agents: { echo: fakeCommand('echo') } })
  const repo = initRepository(owner.folder, owner.home)
  mkdirSync(join(owner.folder, below), { recursive: true })
  owner.sessions.adopt({ id: 'one', agent: 'echo', folder: join(owner.folder, below) })
  const client = await (await serveContract(owner))()
  const call = (name, input) => client.call(name, { session: 'one', ...input })
  return {
    ...repo,
    home: owner.home,
    at: (path) => join(owner.folder, path),
    call,
    open: async (path) => (await call('readFile', { path })).value,
    save: (path, text, { version }) => call('saveFile', { path, text, version }),
  }
}

const FORMS = {
  plain: (text) => Buffer.from(text),
  crlf: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  mixed: (text) => Buffer.from(text.replace('é\n', 'é\r\n')),
  bom: (text) => Buffer.from(`\uFEFF${text}`),
  'utf-16le': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'utf-16be': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
}

test('a save keeps the byte order mark, the encoding, the line ends and the mode', async () => {
  const box = await start()
  for (const [name, encode] of Object.entries(FORMS)) {
    box.write({ [name]: encode('é\ntwo\na\rb\nend') })
    chmodSync(box.at(name), 0o750)
    const file = await box.open(name)
    expect(file, name).toEqual({ text: 'é\ntwo\na\rb\nend', version: expect.any(String) })
    const saved = await box.save(name, 'é\n2\n3\na\rb\nend', file)
    expect(box.read(name, 'hex'), name).toBe(encode('é\n2\n3\na\rb\nend').toString('hex'))
    expect(statSync(box.at(name)).mode & 0o777).toBe(0o750)
    expect(await box.call('readFile', { path: name, known: saved.value })).toEqual({ ok: true, value: null })
  }
})

test('whatever its line ends, a text that was not edited comes back as it was, and an edit changes nothing else', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n', '\r'), maxLength: 30, size: 'max' })
  const property = fc.property(text, (original) => {
    const shown = withLineFeeds(original)
    expect(withLineEndsOf(original, shown)).toBe(original)
    expect(withLineEndsOf(original, `new\n${shown}`).replace(/^new\r?\n/, '')).toBe(original)
  })
  await fc.assert(property, { seed: 3, numRuns: 300 })
})

test('a save never overwrites what was written meanwhile, nor brings back a deleted file', async () => {
  const box = await start()
  box.write({ a: 'one\n' })
  const first = await box.open('a')
  box.write({ a: 'two\n' })
  expect([(await box.save('a', 'mine\n', first)).code, box.read('a')]).toEqual(['conflict', 'two\n'])

  const second = await box.open('a')
  const both = await Promise.all([box.save('a', 'left\n', second), box.save('a', 'right\n', second)])
  expect([both.map(({ code }) => code), box.read('a')]).toEqual([[undefined, 'conflict'], 'left\n'])

  const third = await box.open('a')
  rmSync(box.at('a'))
  expect([(await box.save('a', 'mine\n', third)).code, readdirSync(box.at(''))]).toEqual(['not-found', ['.git']])
})

test('what cannot be saved faithfully is only shown, and what is no text is refused', async () => {
  const box = await start()
  box.write({
    latin: Buffer.from('a\ncafé\n', 'latin1'),
    locked: 'a',
    binary: Buffer.of(1, 0, 2),
    huge: 'a'.repeat(5e6),
  })
  chmodSync(box.at('locked'), 0o444)
  execFileSync('mkfifo', [box.at('pipe')])
  for (const [path, why] of [
    ['latin', 'line 2 is not valid UTF-8'],
    ['locked', 'read-only'],
  ]) {
    const [file, bytes] = [await box.open(path), box.read(path, 'hex')]
    expect(file.readOnly).toContain(why)
    expect([(await box.save(path, 'b', file)).ok, box.read(path, 'hex')]).toEqual([false, bytes])
  }
  for (const [path, why] of [
    ['binary', 'not a text file'],
    ['huge', 'larger than 4 MB'],
    ['pipe', 'not an ordinary file'],
  ]) {
    expect((await box.call('readFile', { path })).error).toContain(why)
  }
})

test('no path or link leads out of the workspace, and a link inside it stays a link', async () => {
  const box = await start('app')
  const secret = join(box.home, 'secret')
  writeFileSync(secret, 'same')
  box.write({ 'top.txt': 'same' })
  symlinkSync(secret, box.at('app/out'))
  symlinkSync(box.home, box.at('app/home'))
  symlinkSync('../top.txt', box.at('app/in'))
  const file = await box.open('in')
  const paths = ['out', 'home/secret', '../../secret', secret]
  for (const path of paths) {
    expect((await box.call('readFile', { path })).error).toContain('leads outside')
    expect((await box.save(path, 'mine', file)).error).toContain('leads outside')
  }
  expect((await box.call('locateFiles', { paths })).value).toEqual([null, null, null, null])
  await box.save('in', 'mine', file)
  expect([readFileSync(secret, 'utf8'), box.read('top.txt'), lstatSync(box.at('app/in')).isSymbolicLink()]).toEqual([
    'same',
    'mine',
    true,
  ])
})

test('a path is located whole, or by an end that only one file has', async () => {
  const box = await start()
  box.write({ 'src/cart/total.ts': '', 'src/index.ts': '', 'test/index.ts': '' })
  const paths = [
    box.at('src/index.ts'),
    './src/index.ts',
    'total.ts',
    'cart/total.ts',
    'art/total.ts',
    'index.ts',
    'src',
  ]
  const [index, total] = ['src/index.ts', 'src/cart/total.ts']
  expect((await box.call('locateFiles', { paths })).value).toEqual([index, index, total, total, null, null, null])
})
