import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createFileFinder } from '#main/host/projects/file-finder.ts'

function folderWith(...paths) {
  const folder = mkdtempSync(join(tmpdir(), 'sb-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const path of paths) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), '')
  }
  const env = { PATH: process.env.PATH, HOME: folder }
  const git = (...args) => execFileSync('git', args, { cwd: folder, env })
  return { folder, git, find: (query) => createFileFinder(async () => env).find(folder, query) }
}

test('a plain folder is walked, without its packages or a loop of links', async () => {
  const { folder, find } = folderWith('src/cart/Total.ts', 'node_modules/x/total.js', 'README.md')
  symlinkSync('..', join(folder, 'src/up'))
  expect(await find('total')).toEqual(['src/cart/Total.ts'])
  expect(await find('cart')).toEqual(['src/cart/', 'src/cart/Total.ts'])
  expect(await find('zzz')).toEqual([])
})

test('a repository gives its tracked and new files, but none that is deleted', async () => {
  const { folder, git, find } = folderWith('café.md', 'gone.md', '.github/new.md')
  git('init', '-q')
  git('add', 'café.md', 'gone.md')
  rmSync(join(folder, 'gone.md'))
  expect((await find('md')).sort()).toEqual(['.github/new.md', 'café.md'])
})

test('a repository inside the folder gives its files too, by its own ignore rules', async () => {
  const { folder, git, find } = folderWith('top.rs', 'crate/src/main.rs', 'crate/target/built.rs', 'crate/in/deep.rs')
  for (const path of ['.', 'crate', 'crate/in']) git('init', '-q', path)
  writeFileSync(join(folder, 'crate/.gitignore'), 'target\n')
  expect((await find('.rs')).sort()).toEqual(['crate/in/deep.rs', 'crate/src/main.rs', 'top.rs'])
})

test('a submodule gives its tracked files', async () => {
  const { git, find } = folderWith('lib/parse.c')
  for (const path of ['.', 'lib']) git('init', '-q', path)
  git('-C', 'lib', 'add', '.')
  git('-C', 'lib', '-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', 'commit', '-qm', 'Start')
  git('submodule', '-q', 'add', './lib', 'lib')
  expect(await find('lib')).toEqual(['lib/', 'lib/parse.c'])
})

test('the last of 60,000 files is found too, by its name or by some letters', async () => {
  const { folder, git, find } = folderWith('zz/Café-total.ts')
  git('init', '-q')
  git('add', '.')
  const blob = git('rev-parse', ':zz/Café-total.ts').toString().trim()
  const paths = Array.from({ length: 60_000 }, (_, at) => `src/c/a/f/e/${at}.ts\n`)
  const feed = (input, ...args) => execFileSync('git', args, { cwd: folder, env: { PATH: process.env.PATH }, input })
  feed(paths.map((path) => `100644 ${blob}\t${path}`).join(''), 'update-index', '--index-info')
  // As in a sparse checkout, they are listed without being on the disk.
  feed(paths.join(''), 'update-index', '--skip-worktree', '--stdin')
  expect(await find('cafe')).toEqual(['zz/Café-total.ts'])
  expect(await find('zztl')).toEqual(['zz/Café-total.ts'])
})
