import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bash, expect, test } from './support/machine.ts'

test('a starter is written, checked, installed, listed, disabled and removed', async ({ machine }) => {
  const addon = (...args) => machine.cli('addon', ...args)
  const folder = join(machine.folder, 'My card')
  expect((await addon('new', 'My card', '--json')).json()).toMatchObject({ id: 'My-card', folder })
  expect(await addon('check', folder)).toMatchObject({ code: 0, stdout: expect.stringContaining('no errors') })
  const installed = await addon('install', '--link', folder)
  expect(installed).toMatchObject({ code: 0, stdout: expect.stringContaining('your full power') })
  expect((await addon('disable', 'My-card')).code).toBe(0)
  expect((await addon('list', '--json')).json()).toMatchObject([{ name: 'My card', enabled: false, linkedTo: folder }])

  const entry = machine.write('storefront/My card/index.tsx', 'export default 1\nconst = 2')
  expect(await addon('new', folder)).toMatchObject({ code: 1, stderr: expect.stringContaining('exists already') })
  expect(readFileSync(entry, 'utf8')).toContain('const = 2')
  expect(await addon('check', folder)).toMatchObject({ code: 1, stderr: expect.stringContaining('index.tsx:2:') })

  expect((await addon('remove', 'My-card')).code).toBe(0)
  expect([(await addon('list', '--json')).json(), existsSync(entry)]).toEqual([[], true])
  expect(await addon('enable', 'My-card')).toMatchObject({ code: 1, stderr: expect.stringContaining('no addon') })
  for (const usage of [[], ['install'], ['install', ''], ['install', '.', '--for', 'a', '--command', 'b'], ['nope']]) {
    expect((await addon(...usage)).code).toBe(2)
  }
})

test('the starter’s card shows a command', async ({ machine }) => {
  await machine.cli('addon', 'new', 'mine')
  await machine.cli('addon', 'install', '--link', 'mine')
  machine.script({ default: [bash('ls nowhere'), { text: 'It is missing.' }] })
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Look')
  const card = box.transcript.locator('.starter-card').first()
  await expect(card).toContainText(/Your own card.*No such file/s)
  await expect(card).toHaveCSS('border-left-width', '3px')
  await box.shot('starter')
})

test('a terminal agent installed from the command line reaches doctor and the running app', async ({ machine }) => {
  const { page } = await machine.launch()
  await expect(page.getByRole('navigation', { name: 'Sessions' })).toBeVisible()
  const command = ['sh', '-c', 'test -t 0 && echo "on a terminal" > seen.txt; cat']
  const agents = [{ type: 'tui', name: 'Tui', protocol: 'terminal', command }]
  machine.write('tui/addon.json', JSON.stringify({ id: 'tui', agents }))
  expect((await machine.cli('addon', 'install', '../tui')).code).toBe(0)

  expect(await machine.cli('--agent', 'tui')).toMatchObject({ code: 0, stderr: '' })
  await expect(page.locator('.terminal-view')).toBeVisible()
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveCount(0)
  await expect.poll(() => existsSync(join(machine.folder, 'seen.txt'))).toBe(true)
  const { agents: found } = (await machine.cli('doctor', '--json')).json()
  expect(found).toContainEqual(expect.objectContaining({ type: 'tui', state: 'found' }))
  expect((await machine.cli('--safe-mode', '--agent', 'tui')).code).toBe(2)
})
