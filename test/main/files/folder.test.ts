import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findFolder, placeInside } from '#main/system/files/folder.ts'
import { pathsFor } from '#main/system/paths.ts'
import { scratchFolder } from '../../support/scratch.ts'

function home() {
  const root = scratchFolder()
  mkdirSync(join(root, 'shop/src'), { recursive: true })
  mkdirSync(join(root, 'shop-two/deep'), { recursive: true })
  symlinkSync('../shop-two/deep', join(root, 'shop/out'))
  symlinkSync('../not-yet', join(root, 'shop/dangling'))
  symlinkSync('src', join(root, 'shop/alias'))
  writeFileSync(join(root, 'file'), '')
  return root
}

test.each([
  ['src/new/file.ts', 'src/new/file.ts'],
  ['alias/a.ts', 'src/a.ts'],
  ['..name', '..name'],
  ['.', ''],
  ['../shop-two/a', undefined],
  ['out/a', undefined],
  ['out/../a', undefined],
  ['dangling', undefined],
  ['missing/../../a', undefined],
  ['~/a', undefined],
  ['/etc/passwd', undefined],
])('%s lies at %s', async (path, place) => {
  expect(await placeInside(join(home(), 'shop'), path)).toBe(place)
})

test('a folder is found as people name it', async () => {
  const root = home()
  for (const name of ['~/shop', ` ${root}/shop/ `, `"${root}/shop"`])
    expect((await findFolder(name, root)).value).toBe(join(root, 'shop'))
  expect((await findFolder('~/file', root)).error).toMatch(/is a file/)
  expect((await findFolder('~/nope', root)).error).toMatch(/There is no folder/)
})

test.each([
  ['linux', '/h', {}, '/h/.config/signalbox', '/h/.local/share/signalbox'],
  ['linux', '/h', { XDG_CONFIG_HOME: '/c', XDG_DATA_HOME: 'relative' }, '/c/signalbox', '/h/.local/share/signalbox'],
  ['darwin', '/h', {}, '/h/.config/signalbox', '/h/Library/Application Support/signalbox'],
  ['darwin', '/h', { XDG_DATA_HOME: '/d' }, '/h/.config/signalbox', '/d/signalbox'],
  ['win32', 'C:\\h', { LOCALAPPDATA: 'C:\\l' }, 'C:\\h\\.config\\signalbox', 'C:\\l\\signalbox'],
])('on %s in %s with %o, the folders are the usual ones', (platform, at, env, config, data) => {
  expect(pathsFor(env, platform, at)).toMatchObject({ config, data })
})
