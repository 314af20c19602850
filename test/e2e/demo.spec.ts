import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { processesIn } from '../support/processes-in.ts'
import { audit } from './support/audit.ts'
import { expect, test } from './support/machine.ts'
import { previewIn } from './support/preview.ts'

/** Starts the demo on a machine that has no agent and no Node. */
async function tryDemo(machine) {
  machine.env.PATH = join(machine.home, 'bin')
  mkdirSync(machine.env.PATH)
  symlinkSync('/bin/sh', join(machine.env.PATH, 'sh'))
  // A system profile would put its own PATH back.
  machine.write('.bash_profile', `export PATH=${machine.env.PATH}\n`)
  const box = await machine.launch()
  await box.button('Try the demo').click()
  await expect(box.approval).toContainText('node --test')
  const [{ id, folder }] = (await machine.cli('sessions', '--json')).json()
  return { box, id, source: () => readFileSync(join(folder, 'src/cart/total.js'), 'utf8') }
}

test('one click starts a demo that fixes a real bug and builds a page, and it goes on after a restart', async ({
  machine,
}) => {
  const { box, id, source } = await tryDemo(machine)
  await expect(box.sidebar).toContainText('Demo (scripted)')
  await expect(box.transcript).toContainText('I am a scripted demo')
  await box.button('Allow').click()

  await expect(box.approval).toContainText('Math.round(net')
  await expect(box.transcript).toContainText('expected 6492, received 6491')
  expect(source()).toContain('Math.floor')
  await box.shot('edit')
  await box.button('Allow').click()

  await expect(box.approval).toContainText('node --test')
  expect(source()).toContain('Math.round(net')
  await box.button('Allow').click()
  await expect(box.turns).toHaveText([/1 file edited/])
  await expect(box.transcript).toContainText('The tests pass.')
  await audit(box, 'done')

  await box.send('Build a page')
  for (const subject of ['index.html', 'createServer', 'ELECTRON_RUN_AS_NODE']) {
    await expect(box.approval).toContainText(subject)
    await box.button('Allow').click()
  }
  await previewIn(box).shows('output, [role=status]', '$64.92')
  await box.shot('page')
  await box.quit()
  await expect.poll(() => processesIn(machine.home)).toEqual([])

  const again = await machine.launch()
  await again.send('What else can you do?')
  await expect(again.transcript).toContainText('start a session with a real agent.')
  const occurrences = async (format) =>
    (await machine.cli('export', id, '--format', format)).stdout.split('behind ').length - 1
  expect({ shown: await occurrences('json'), logged: await occurrences('raw') }).toEqual({ shown: 1, logged: 2 })
})

test('a denied edit leaves the file as it was', { tag: '@full' }, async ({ machine }) => {
  const { box, source } = await tryDemo(machine)
  const before = source()
  await box.button('Allow').click()
  await expect(box.approval).toContainText('Math.round(net')
  await box.button('Deny').click()
  await expect(box.turns).toHaveCount(1)
  await expect(box.step(/Did not edit src\/cart\/total.js/)).toBeVisible()
  await expect(box.transcript).toContainText('the file is as it was')
  expect(source()).toBe(before)
})
