import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { processesIn } from '../support/processes-in.ts'
import { auditInFull } from './support/audit.ts'
import { expect, test } from './support/machine.ts'
import { previewIn } from './support/preview.ts'

const KEY = 'dummy-key-0123456789'
const SERVER = `const server = require('http').createServer(({ url }, response) => url === '/crash' ? process.exit(3) : response.end(require('fs').readFileSync('index.html')))
server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port))`
const ANSWER = `Here is the site.
<boltArtifact id="site" title="A small site">
<boltAction type="file" filePath="index.html">
<!doctype html><h1>Hello from the builder</h1>
</boltAction>
<boltAction type="file" filePath="serve.cjs">
${SERVER}
</boltAction>
<boltAction type="shell">echo ran >> runs.txt</boltAction>
<boltAction type="start">'${process.execPath}' serve.cjs</boltAction>
</boltArtifact>
Enjoy it.`

test('the builder is set up, turns a prompt into a running site, and runs nothing again when reopened', async ({
  machine,
}) => {
  machine.script({ site: [{ text: ANSWER }] })
  machine.write('storefront/.env', 'PASSWORD=hunter2')
  const read = (name) => readFileSync(join(machine.folder, name), 'utf8')
  const box = await machine.launch()
  const { page } = box

  await page.getByRole('radio', { name: /Builder.*not set up/ }).check()
  await box.button('Set up the builder').click()
  const server = page.getByRole('form', { name: 'Model server' })
  await server.getByLabel('Address').fill('ftp://models')
  await page.keyboard.press('Enter')
  await expect(server.getByRole('status')).toContainText('must be a web address')
  await server.getByLabel('Address').fill(machine.model.url)
  await server.getByLabel('Model').fill('small')
  await page.keyboard.press('Enter')
  await expect(server.getByRole('status')).toHaveText('Saved. The server lists 2 models, with small among them.')

  const key = page.getByRole('form', { name: 'Key' })
  await key.getByLabel('API key').fill(KEY)
  if (process.platform === 'linux') {
    await page.keyboard.press('Enter')
    await expect(key.getByRole('status')).toContainText('no keychain is open')
    // Chromium's own fixed password stands in for a keyring.
    await box.app.evaluate(({ safeStorage }) => safeStorage.setUsePlainTextEncryption(true))
  }
  await page.keyboard.press('Enter')
  await expect(key.getByRole('status')).toContainText('A key is saved')
  await auditInFull(box, 'builder-settings')

  const { id } = await box.call('createSession', { agent: 'builder', folder: machine.folder })
  await box.call('setMode', { session: id, mode: 'edits' })
  await box.sidebar.getByText('Builder').click()
  await box.send('[[site]] Make a site')
  for (const command of ['runs.txt', 'serve.cjs']) {
    await expect(box.approval).toContainText(command)
    await box.button('Allow').click()
  }
  await previewIn(box).shows('h1', 'Hello from the builder')
  await expect(box.turns).toHaveCount(1)
  expect([read('serve.cjs'), read('runs.txt')]).toEqual([`${SERVER}\n`, 'ran\n'])
  expect(machine.model.requests[0].headers.authorization).toBe(`Bearer ${KEY}`)
  await box.shot('built')
  await box.quit()
  await expect.poll(() => processesIn(machine.home)).toEqual([])

  machine.write('storefront/index.html', 'Changed by the user')
  machine.env.SIGNALBOX_BUILDER_KEY = `${KEY}-variable`
  machine.script({
    fixed: [{ text: 'I see.' }],
    more: [{ text: '<boltArtifact id="e" title="Look"><boltAction type="shell">env</boltAction></boltArtifact>' }],
  })
  const again = await machine.launch()
  const actions = again.page.getByRole('group', { name: 'Artifact: A small site' }).getByRole('listitem')
  await expect(actions).toHaveText([/done/, /done/, /done/, /no longer running/])

  await test.step('the server comes back with no turn, and its crash and its page’s error go to the model', async () => {
    const panel = again.page.getByRole('complementary', { name: 'Side panel' })
    const restart = panel.getByRole('button', { name: /^Restart .*serve\.cjs/ })
    const sendBack = panel.getByRole('button', { name: 'Send to the model' })
    await again.page.keyboard.press('Control+Shift+P')
    await restart.click()
    await previewIn(again).shows('body', 'Changed by the user')
    expect(machine.model.requests).toHaveLength(1)
    await previewIn(again).evaluate(() => console.error('No such cart [[fixed]]'))
    await sendBack.click()
    await expect(again.turns).toHaveCount(2)
    await previewIn(again).evaluate(() => void fetch('/crash').catch(() => {}))
    const crash = panel.getByRole('alert')
    await expect(crash).toContainText('exited with code 3')
    await again.shot('crashed')
    await crash.getByRole('button', { name: 'Send to the model' }).click()
    await expect(again.turns).toHaveCount(3)
    expect(machine.model.requests.at(-1).prompts.join()).toMatch(/No such cart.*exited with code 3/s)
    await restart.click()
    await expect(crash).toHaveCount(0)
    await expect(actions.last()).toContainText(/running$/)
  })

  await again.call('setMode', { session: id, mode: 'auto' })
  await again.send('[[more]] What is set?')
  await expect(again.turns).toHaveCount(4)
  expect([read('index.html'), read('runs.txt')]).toEqual(['Changed by the user', 'ran\n'])
  const { raw, headers } = machine.model.requests[3]
  expect(headers.authorization).toBe(`Bearer ${KEY}-variable`)
  expect(raw).toMatch(/Make a site.*Enjoy it.*Changed by the user/)
  expect(raw).not.toContain('hunter2')

  const exported = (await machine.cli('export', id, '--format', 'json')).stdout
  expect(exported).toContain('BROWSER=none')
  expect(exported).not.toContain(KEY)
  await again.quit()
  const files = readdirSync(machine.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  expect(files.filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(KEY))).toEqual([])
})
