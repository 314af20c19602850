import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createFileFinder } from '#main/files/file-finder.ts'

function folderWith(...paths) {
  const folder = mkdtempSync(join(tmpdir(), 'sb-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const path of paths) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), '')
  }
  const env = { PATH: process.env.PATH, HOME: folder }
  const git = (...args) => execFileSync('git', args, { cwd: folder, env })
  return { folder, git, find: (query) => createFileFinder(async () => env)(folder, query) }
}

test('a plain folder is walked, without its packages or a loop of links', async () => {
  const { folder, find } = folderWith('src/cart/Total.ts', 'node_modules/x/total.js', 'README.md')
  symlinkSync('..', join(folder, 'src/up'))
  expect(await find('total')).toEqual(['src/cart/Total.ts'])
  expect(await find('zzz')).toEqual([])
})

test('a repository gives its tracked and new files, but none that is deleted', async () => {
  const { folder, git, find } = folderWith('café.md', 'gone.md', '.github/new.md')
  git('init', '-q')
  git('add', 'café.md', 'gone.md')
  rmSync(join(folder, 'gone.md'))
  expect((await find('md')).sort()).toEqual(['.github/new.md', 'café.md'])
})
