import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { throughLauncher } from './support/launcher.ts'
import { ELECTRON, expect, MAIN, test } from './support/machine.ts'

/** Keeps every call from the store until the file `go` is in the home folder. */
const HOLD_STORE = `
  const { existsSync } = require('node:fs')
  const { prototype } = require('node:worker_threads').Worker
  const post = prototype.postMessage
  prototype.postMessage = function retry(call) {
    if (existsSync(process.env.HOME + '/go')) post.call(this, call)
    else setTimeout(() => retry.call(this, call), 50)
  }`

test('a launch shows the last view before the store answers, and keeps what is done in it', async ({ machine }) => {
  const agent = { command: [process.execPath, '-p', '"Heard you."'], env: { TOKEN: 'a-private-word' } }
  machine.settings({ agents: { echo: agent } })
  const first = await machine.launch(machine.folder, '--agent', 'echo', '--prompt', 'Mend the cart')
  await expect(first.transcript).toContainText('Heard you.')
  await first.quit()
  const file = join(dirname(machine.database), 'profile/last-view.json')
  expect(readFileSync(file, 'utf8')).not.toContain('a-private-word')

  const command = [ELECTRON, '-r', machine.write('hold.cjs', HOLD_STORE), '--no-sandbox', join(MAIN, 'index.js')]
  const code = await throughLauncher(command, { env: { ...machine.env, ...machine.display } }, async (box) => {
    await expect(box.sidebar).toContainText('Mend the cart')
    await expect(box.composer).toBeFocused()
    await box.page.keyboard.type('Written early\n')
    await expect(box.transcript).toHaveText('Preparing the transcript')
    await expect(box.composer).toHaveValue('Written early')
    await box.sidebar.getByRole('button', { name: 'Settings' }).click()
    await expect(box.page.getByRole('main').getByRole('heading')).toHaveCount(0)

    machine.write('go', '')
    await expect(box.page.getByRole('heading', { name: 'Settings' })).toBeVisible()
    expect(existsSync(file)).toBe(false)
    await box.sidebar.getByRole('button', { name: /^Mend the cart/ }).click()
    await expect(box.transcript).toContainText(/Heard you\..*Written early/s)
    await expect(box.composer).toHaveValue('')

    await box.composer.fill('Not sent')
    const { selected: session } = await box.call('boot')
    await expect.poll(() => box.call('loadDraft', { session })).toBe('Not sent')
  })
  expect([code, existsSync(file)]).toEqual([0, false])
})
