import { existsSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import which from 'which'
import { serveContract } from '../../support/contract.ts'
import { scratchFolder } from '../../support/scratch.ts'
import { until } from '../../support/services.ts'
import { spec, startRepository } from '../workstreams/harness.ts'
import { startShell } from './harness.ts'

/** Leaves the host only these programs, and keeps a login shell from adding the others again. */
function keepOnlyOnPath(...names) {
  const folder = scratchFolder()
  for (const name of ['git', 'sh', 'touch', ...names]) symlinkSync(which.sync(name), join(folder, name))
  vi.stubEnv('PATH', folder)
  vi.stubEnv('SHELL', '/bin/false')
  return folder
}

test.for([
  ['in-auto', null, 'ask', false],
  ['always', null, 'ask', true],
  ['never', null, 'auto', false],
  ['never', 'in-auto', 'auto', true],
  ['always', 'never', 'auto', false],
])(
  'with the setting %s and the project’s %s, a session in %s is confined: %s',
  async ([sandbox, own, mode, isConfined]) => {
    const { open, owner, home } = await startShell({ settings: { sandbox } })
    const client = await (await serveContract(owner))()
    await client.must('updateProject', { folder: owner.folder, sandbox: own })
    const shell = await open(mode)
    await shell.run('touch ~/outside')
    expect([shell.view().live.confined, existsSync(join(home, 'outside'))]).toEqual([isConfined, !isConfined])
    expect((await owner.store.read('projects')).value).toMatchObject([{ sandbox: own }])
  },
)

test('where it cannot work, auto asks once for the project, and `always` refuses', async () => {
  const path = keepOnlyOnPath('socat')
  const { open, owner } = await startShell()
  const client = await (await serveContract(owner))()
  const asking = await open()
  await until(() => asking.view().failure).toMatchObject({ kind: 'no-sandbox' })
  expect(asking.view().failure.message).toMatch(/Install bubblewrap,.*set “sandbox” to “never”/)

  await client.must('updateProject', { folder: owner.folder, mayRunUnconfined: true })
  await asking.retry()
  await until(() => asking.view().live.confined).toBe(false)

  await client.must('setSandbox', { choice: 'always' })
  const refused = await open('ask')
  await until(() => refused.view().failure?.message).toMatch(/“sandbox” is “always”.*Install bubblewrap/)

  // The leave holds only for as long as it is needed.
  await client.must('setSandbox', { choice: 'in-auto' })
  symlinkSync('/usr/bin/bwrap', join(path, 'bwrap'))
  const confined = await open()
  await until(() => confined.view().live.confined).toBe(true)
})

test('an unattended run stops where the system forbids a sandbox, and names the setting', async () => {
  const path = keepOnlyOnPath('socat')
  const box = await startRepository(undefined, 'in-auto')
  writeFileSync(join(path, 'bwrap'), '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1', {
    mode: 0o755,
  })
  expect(await box.run({ one: spec({}, 'build: touch "$HOME/ran"') })).toEqual({ one: 'failed' })
  expect(box.one('one').problem).toMatch(/uid map: Permission denied.*AppArmor.*set “sandbox” to “never”/)
  expect(existsSync(join(box.home, 'ran'))).toBe(false)
})
