import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { processesIn } from '../support/processes-in.ts'
import { auditInFull } from './support/audit.ts'
import { bash, expect, test } from './support/machine.ts'
import { previewIn } from './support/preview.ts'

const DONE = { text: 'Done.' }
const SERVE = `require('http').createServer((_, r) => r.end('<h1>From inside</h1>')).listen(+process.env.SIGNALBOX_PORT)`

test('auto is confined: refusals show on their step, a rule lifts one, and a kill leaves nothing', async ({
  machine,
}) => {
  mkdirSync(join(machine.home, 'exports'))
  machine.write('.ssh/id_ed25519', 'a key')
  machine.write('storefront/server.cjs', SERVE)
  machine.write('storefront/build.sh', 'touch ~/exports/site\ncat ~/.ssh/id_ed25519\ncurl -s https://cdn.test/\ntrue\n')
  machine.script({
    build: [bash('sh build.sh'), DONE],
    again: [bash('touch ~/exports/site; setsid node server.cjs >/dev/null 2>&1 &'), DONE],
  })
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Build the site [[build]]')
  await expect(box.approval).toContainText('Let the sandbox connect to this host?')
  await expect(box.button('Always allow cdn.test here')).toBeVisible()
  await expect(box.button('Mode: Auto, sandboxed')).toBeVisible()
  await box.shot('new-host')
  await box.button('Deny').click()
  await expect(box.turns).toHaveCount(1)
  const step = box.transcript.locator('.step')
  for (const refused of ['writing to ~/exports/site', 'reading ~/.ssh/id_ed25519', 'a connection to cdn.test']) {
    await expect(step).toContainText(`The sandbox refused ${refused}.`)
  }
  await box.button('Allow writing to ~/exports in this project').click()
  await expect(step).toContainText('Allowed from the next message on')
  await auditInFull(box, 'refusals')

  await box.send('Once more [[again]]')
  await expect(box.turns).toHaveCount(2)
  expect(existsSync(join(machine.home, 'exports/site'))).toBe(true)
  await box.page.getByRole('button', { name: /^Preview node :\d+$/ }).click()
  await previewIn(box).shows('h1', 'From inside')
  await box.shot('preview')

  await box.kill()
  await expect.poll(() => processesIn(machine.home)).toEqual([])
})

test('where the sandbox cannot work, doctor says why, and auto asks once for the project', { tag: '@full' }, async ({
  machine,
}) => {
  const bin = join(machine.home, '.bin')
  for (const name of ['git', 'socat', 'bash', 'touch']) symlinkSync(`/usr/bin/${name}`, join(bin, name))
  Object.assign(machine.env, { PATH: bin, SHELL: '/bin/false' })
  machine.script({ default: [DONE] })
  expect((await machine.cli('doctor')).stdout).toContain('Sandbox (in-auto): cannot work. Install bubblewrap,')

  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Go')
  await expect(box.page.getByText(/^Auto runs in a sandbox, which cannot work/)).toBeVisible()
  expect(machine.model.requests).toEqual([])
  await box.shot('unavailable')
  await box.button('Run unconfined in this project').click()
  await expect(box.transcript).toContainText('Done.')
  await expect(box.button('Mode: Auto, not sandboxed')).toBeVisible()
  await box.button('Settings').click()
  await box.tab('Permissions').click()
  await expect(box.page.getByRole('region', { name: 'Sandbox' })).toContainText(
    'cannot work on this machine. Install bubblewrap',
  )
})
