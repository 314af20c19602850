import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/machine.ts'

const chooseInMenu = (box, id) =>
  box.app.evaluate(({ Menu }, id) => void Menu.getApplicationMenu().getMenuItemById(id).click(), id)

const inWindow = (box, method, ...args) =>
  box.app.evaluate(
    ({ BrowserWindow }, [method, args]) => BrowserWindow.getAllWindows()[0][method](...args),
    [method, args],
  )

/** Starts a session whose agent runs until it is ended, and repeats what it is sent. */
async function launchParrot(machine) {
  machine.settings({ agents: { parrot: { name: 'Parrot', command: ['cat'] } } })
  const box = await machine.launch(machine.folder, '--agent', 'parrot', '--prompt', 'Round the cart total')
  await expect(box.sidebar).toContainText('Parrot · running')
  return box
}

test('the palette, the keys and the menus run the same commands', async ({ machine }) => {
  const box = await launchParrot(machine)
  const { keyboard } = box.page
  const heading = box.page.getByRole('heading', { level: 1 })
  const search = box.page.getByRole('combobox', { name: 'Search commands and sessions' })
  const chosen = box.page.getByRole('option', { selected: true })
  async function runFromPalette(query, title) {
    await keyboard.press('Control+k')
    await expect(search).toBeFocused()
    await keyboard.type(query)
    await expect(chosen).toContainText(title)
    await expect(search).toHaveAttribute('aria-activedescendant', await chosen.getAttribute('id'))
    await keyboard.press('Enter')
  }

  await runFromPalette('set perm', 'Settings: Permissions')
  await expect(box.page.getByRole('region', { name: 'Always allowed' })).toBeVisible()
  await box.button('Search').focus()
  await runFromPalette('storefr', 'Round the cart total')
  await expect(box.composer).toBeFocused()

  await keyboard.press('Control+/')
  await expect(box.page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('InboxCtrl I')
  await keyboard.press('Escape')
  await expect(box.composer).toBeFocused()

  await keyboard.press('Control+`')
  const terminal = box.page.getByRole('region', { name: 'Terminal' })
  await expect(terminal).toContainText('storefront')
  await keyboard.type('echo $((6 * 7))5')
  for (const key of ['Control+b', 'Control+k', 'Enter']) await keyboard.press(key)
  await expect(terminal).toContainText(/42(?!5)/)
  await expect(box.sidebar).toBeVisible()
  await expect(search).toBeHidden()
  await keyboard.press('Control+`')
  await expect(box.composer).toBeFocused()

  await keyboard.press('Control+i')
  await expect(heading).toHaveText('Inbox')
  await chooseInMenu(box, 'settings')
  await box.page.getByLabel('Idle minutes').fill('45')
  await keyboard.press('Enter')
  await expect(box.page.getByText('exits after 45 minutes')).toBeVisible()
  expect(JSON.parse(readFileSync(join(machine.home, '.config/signalbox/settings.json'), 'utf8')).idleMinutes).toBe(45)
})

test('Up recalls prompts, and @ finds files', { tag: '@full' }, async ({ machine }) => {
  for (const path of ['src/cart/total.ts', 'docs/cart totals.md', 'dist/total.js'])
    machine.write(`storefront/${path}`, '')
  machine.write('storefront/.gitignore', 'dist\n')
  execFileSync('git', ['init', '-q'], { cwd: machine.folder, env: machine.env })
  const box = await launchParrot(machine)
  const { keyboard } = box.page
  await box.send('Two\nlines')
  await expect(box.transcript.getByRole('article', { name: 'You' })).toHaveCount(2)
  for (const [key, value] of [
    ['ArrowUp', 'Two\nlines'],
    ['ArrowUp', 'Round the cart total'],
    ['ArrowDown', 'Two\nlines'],
    ['ArrowDown', ''],
  ]) {
    await keyboard.press(key)
    await expect(box.composer).toHaveValue(value)
  }

  await keyboard.type('See @total')
  const options = box.page.getByRole('listbox', { name: 'Files' }).getByRole('option')
  await expect(options).toHaveText([/total\.ts/, /cart totals\.md/])
  await expect(options.first()).toBeInViewport()
  await keyboard.press('ArrowDown')
  await expect(box.composer).toHaveAttribute('aria-activedescendant', await options.last().getAttribute('id'))
  await keyboard.press('Enter')
  await keyboard.type('and @sctt')
  await keyboard.press('Enter')
  await expect(box.composer).toHaveValue('See @"docs/cart totals.md" and @src/cart/total.ts ')
  await keyboard.type('@')
  // Three files, and the three folders that hold them.
  await expect(options).toHaveCount(6)
  await keyboard.press('Escape')
  await expect(options).toHaveCount(0)
  await keyboard.press('ArrowUp')
  await keyboard.press('Enter')
  await expect(box.transcript.getByRole('article', { name: 'You' }).last()).toContainText('@src/cart/total.ts @')
})

test('quitting during work asks once, and the layout is as it was left', async ({ machine }) => {
  const box = await launchParrot(machine)
  const bounds = { x: 40, y: 30, width: 1000, height: 640 }
  await inWindow(box, 'setBounds', bounds)
  await expect.poll(() => box.page.evaluate(() => innerWidth)).toBe(bounds.width)
  const widthOf = async ({ sidebar }) => Math.round((await sidebar.boundingBox()).width)
  await expect.poll(() => widthOf(box)).toBe(264)
  await box.page.getByRole('separator', { name: 'Resize the sidebar' }).press('ArrowRight')
  await expect.poll(() => widthOf(box)).toBeGreaterThan(264)
  const dragged = await widthOf(box)
  await box.page.keyboard.press('Control+b')
  await expect(box.sidebar).toBeHidden()

  // The system's box is out of Playwright's reach, so its buttons are pressed from main.
  await box.app.evaluate(({ dialog }) => {
    globalThis.asked = []
    dialog.showMessageBox = (_, { message, buttons }) =>
      new Promise((done) => asked.push({ message, press: (name) => done({ response: buttons.indexOf(name) }) }))
  })
  const questions = () => box.app.evaluate(() => asked.map(({ message }) => message))
  await chooseInMenu(box, 'quit')
  await chooseInMenu(box, 'quit')
  await expect.poll(questions).toEqual(['1 session is still at work. Quit anyway?'])
  await box.app.evaluate(() => asked[0].press('Keep working'))
  await box.send('Still there')
  await expect(box.transcript.locator('[data-stream=stdout]').last()).toContainText('Still there')
  await chooseInMenu(box, 'quit')
  await expect.poll(questions).toHaveLength(2)
  const exited = once(box.app.process(), 'exit')
  await box.app.evaluate(() => void setImmediate(asked[1].press, 'Stop and quit'))
  expect(await exited).toEqual([0, null])

  const again = await machine.launch()
  await again.button('Show the sidebar').click()
  expect(await inWindow(again, 'getBounds')).toEqual(bounds)
  await expect.poll(() => widthOf(again)).toBe(dragged)

  await again.send('Once more')
  await expect(again.sidebar).toContainText('Parrot · running')
  const signalled = once(again.app.process(), 'exit')
  again.app.process().kill('SIGTERM')
  expect(await signalled).toEqual([0, null])
})

test('a palette that could not be loaded says so, and opens after a reload', { tag: '@full' }, async ({ machine }) => {
  machine.fakeClaude('echo')
  const box = await machine.launch(machine.folder)
  async function askAfterReload({ refused }) {
    await expect(box.composer).toBeVisible()
    await box.app.evaluate(({ session }, cancel) => {
      const urls = ['signalbox://app/assets/palette-*']
      session.defaultSession.webRequest.onBeforeRequest({ urls }, (_, answer) => answer({ cancel }))
    }, refused)
    await box.page.reload()
    await box.composer.press('Control+k')
  }

  await askAfterReload({ refused: true })
  await expect(box.page.getByRole('alert').filter({ hasText: 'palette' })).toContainText('Reload the window')
  await askAfterReload({ refused: false })
  await expect(box.page.getByRole('dialog')).toBeVisible()
})
