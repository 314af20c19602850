import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readArtifactFile, resolveArtifactPath, writeArtifactFile } from '#main/host/sessions/artifacts/files.ts'
import { scratchFolder } from '../../support/scratch.ts'

function project() {
  const outside = scratchFolder()
  const folder = join(outside, 'project')
  for (const each of ['.git/hooks', 'src']) mkdirSync(join(folder, each), { recursive: true })
  writeFileSync(join(outside, 'theirs.txt'), 'theirs')
  const links = { out: '..', 'out.txt': '../theirs.txt', nowhere: '../missing', hooks: '.git/hooks', lib: 'src' }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name))
  return { outside, folder }
}

test('each way out of the folder or into .git is refused, and says which', async () => {
  const { outside, folder } = project()
  const refused = {
    outside: ['../x', 'src/../../x', 'new/../../x', '..\\x', join(outside, 'x'), `${folder}-2/x`, '~/x', 'C:\\x'],
    'outside the': ['out/x', 'out.txt', 'nowhere', 'nowhere/x', 'out/project/../x'],
    'into .git': ['.git', '.git/config', '.GIT/config', 'src/.Git/x', 'hooks/pre-commit', 'src/../.git/x'],
    'only git': ['.git./x', '.git /x', 'GIT~1/x', '.g\u200cit/x', '.git::$INDEX_ALLOCATION/x', '.git\\x'],
    'is a folder': ['src', '.', 'new/'],
    'control character': ['a\0b', 'a\nb'],
  }
  for (const [why, paths] of Object.entries(refused)) {
    for (const path of paths) expect((await resolveArtifactPath(folder, path)).error, path).toContain(why)
  }
})

test('a path that stays inside is given its real place', async () => {
  const { folder } = project()
  const paths = ['./src/a', ' src/a ', 'src\\a', 'lib/a', 'src/../src/a', join(folder, 'src/a')]
  for (const path of paths) expect((await resolveArtifactPath(folder, path)).value, path).toBe('src/a')
  for (const path of ['.gitignore', '.github/x', '..a'])
    expect((await resolveArtifactPath(folder, path)).value).toBe(path)
})

test('a write keeps the mode, leaves no draft, and reaches through no link made meanwhile', async () => {
  const { outside, folder } = project()
  writeFileSync(join(folder, 'src/run'), 'old')
  const usualMode = statSync(join(folder, 'src/run')).mode
  chmodSync(join(folder, 'src/run'), 0o777)
  expect((await writeArtifactFile(folder, 'src/run', 'new')).value).toBe('old')
  expect((await writeArtifactFile(folder, 'src/fresh', 'new')).value).toBe(null)
  const modes = ['run', 'fresh'].map((name) => statSync(join(folder, 'src', name)).mode)
  expect([modes, readdirSync(join(folder, 'src'))]).toEqual([
    [0o100777, usualMode],
    ['fresh', 'run'],
  ])

  linkSync(join(outside, 'theirs.txt'), join(folder, 'hard'))
  expect((await writeArtifactFile(folder, 'hard', 'ours')).ok).toBe(true)
  expect((await writeArtifactFile(folder, 'out.txt', 'ours')).error).toContain('outside')
  expect((await writeArtifactFile(folder, 'lib/run', 'ours')).error).toContain('has become a link')
  expect((await writeArtifactFile(folder, 'src/run/x', 'ours')).error).toContain('could not be written')
  expect(readFileSync(join(outside, 'theirs.txt'), 'utf8')).toBe('theirs')
})

test('a binary file is not read as text', async () => {
  const { folder } = project()
  writeFileSync(join(folder, 'logo.png'), Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13]))
  expect((await readArtifactFile(folder, 'logo.png')).error).toBe('logo.png is not a text file.')
})

test.each(['utf8', 'utf16le'])('a file in %s with a byte order mark is rewritten in kind', async (encoding) => {
  const { folder } = project()
  writeFileSync(join(folder, 'run.ps1'), '\uFEFFé', encoding)
  expect(await writeArtifactFile(folder, 'run.ps1', 'è')).toEqual({ ok: true, value: 'é' })
  expect(readFileSync(join(folder, 'run.ps1'))).toEqual(Buffer.from('\uFEFFè', encoding))
})
