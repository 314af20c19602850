import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { scratchPrefix } from '#main/system/files/scratch.ts'
import { NODE } from '../support/plain-node.ts'
import { scratchFolder } from '../support/scratch.ts'
import { startOwner, until } from '../support/services.ts'

test('a host removes the temporary folders that a killed process has left, and no others', async () => {
  const parent = scratchFolder()
  const { pid: dead } = spawnSync(NODE, ['--version'])
  const ofDead = (letters) => join(parent, `signalbox-git-${dead}-${letters}`)
  const living = mkdtempSync(scratchPrefix('git', parent))
  const [fresh, linked, orphan] = ['aaaaaa', 'bbbbbb', 'zzzzzz'].map(ofDead)
  const other = join(parent, 'signalbox-notes')
  for (const folder of [fresh, orphan, other]) mkdirSync(folder)
  for (const folder of [orphan, other]) writeFileSync(join(folder, 'file'), 'secret')
  symlinkSync(other, linked)
  symlinkSync(other, join(orphan, 'link'))
  for (const folder of [living, orphan, other]) utimesSync(folder, 0, 0)

  vi.stubEnv('TMPDIR', parent)
  await startOwner({})
  await until(() => existsSync(orphan)).toBe(false)
  expect([living, fresh, linked, join(other, 'file')].filter((path) => !existsSync(path))).toEqual([])
})
