import { readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { initRepository } from '../support/git.ts'
import { auditInFull } from './support/audit.ts'
import { bash, expect, test } from './support/machine.ts'
import { previewIn } from './support/preview.ts'
import { windowParts } from './support/window.ts'

const SERVER = readFileSync(fileURLToPath(new URL('../support/page-server.mjs', import.meta.url)), 'utf8')
const PAGE = `<!doctype html><html lang="en"><title>Shop</title><body style="font-family: sans-serif; padding: 16px">
<main class="cart"><h1>Shop</h1><p>Two mugs, $24.00</p><button id="pay" onclick="cart.total()">Pay</button></main>`

test('two worktrees are previewed at once, and an error, an element and a picture reach the model', async ({
  machine,
}) => {
  const repository = initRepository(machine.folder, machine.home)
  repository.commit({ 'index.html': PAGE, 'server.mjs': SERVER, Makefile: 'dev:\n\t@node server.mjs\n' })
  repository.identify()
  const retitle = (title) => [bash(`perl -pi -e 's/<h1>Shop/<h1>${title}/' index.html`), { text: 'Changed the title.' }]
  machine.script({ cart: retitle('Cart'), gift: retitle('Gifts'), fix: [{ text: 'I see the error.' }] })
  const first = await machine.launch()
  const { page, composer } = first
  for (const prompt of ['Fix the cart [[cart]]', 'Gift cards [[gift]]']) {
    await first.call('createWorktreeSession', { agent: 'claude_local', folder: machine.folder, mode: 'auto', prompt })
  }
  const row = (title) => first.sidebar.getByRole('button', { name: new RegExp(`^${title}`) })
  const serving = (window) => window.page.getByRole('button', { name: /^Preview dev :\d+$/ })
  const address = (window) => window.page.getByRole('textbox', { name: 'Preview address' })

  await test.step('Run asks for a command, and then serves', async () => {
    await row('Gift cards.*to review').click()
    await expect(first.turns).toHaveCount(1)
    await first.button('Run').click()
    await page.getByRole('textbox', { name: 'Run command' }).fill('make dev')
    await auditInFull(first, 'run-command')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('region', { name: 'Terminal' })).toContainText(/\$ make dev.*Local:/)
    await expect(serving(first)).toBeVisible()
  })

  const opening = first.app.waitForEvent('window')
  await page.locator('.session-header .session-menu').click()
  await page.getByRole('menuitem', { name: 'Move to a new window' }).click()
  const second = { app: first.app, ...windowParts(await opening) }
  const [cart, gifts] = [first, second].map(previewIn)

  await test.step('the review is there with the header, so no button moves after it shows', async () => {
    await second.page.waitForFunction(() => document.querySelector('.session-header'))
    expect(await second.page.getByRole('tab', { name: 'Changes' }).count()).toBe(1)
  })

  await test.step('each window shows its own worktree, with its own cookies', async () => {
    await serving(second).click()
    await gifts.shows('h1', 'Gifts')
    await row('Fix the cart').click()
    await expect(first.turns).toHaveCount(1)
    await page.keyboard.press('Control+Shift+P')
    await expect(page.getByText('No server is running')).toBeVisible()
    await page.keyboard.press('Control+Shift+R')
    await cart.shows('h1', 'Cart')
    await gifts.shows('h1', 'Gifts')
    expect(await address(first).inputValue()).not.toBe(await address(second).inputValue())
    await cart.evaluate(() => cookieStore.set('user', 'ann'))
    expect(await Promise.all([cart, gifts].map((each) => each.evaluate(() => document.cookie)))).toEqual([
      'user=ann',
      '',
    ])
    await second.page.close()
  })

  await test.step('what is added waits in the message', async () => {
    await cart.click('#pay')
    await expect(page.getByRole('group', { name: 'Console errors' })).toContainText('cart is not defined')
    await auditInFull(first, 'preview')
    await composer.fill('[[fix]] Pay is broken.')
    await first.button('Add 1 error').click()
    await expect(composer).toBeFocused()

    await first.button('Pick an element').click()
    await page.keyboard.press('Escape')
    await expect(first.button('Pick an element')).toHaveAttribute('aria-pressed', 'false')
    await first.button('Pick an element').click()
    await expect(async () => {
      await cart.click('h1')
      await expect(composer).toHaveValue(/body > main\.cart > h1\n<h1>Cart<\/h1>/, { timeout: 1000 })
    }).toPass()
    await first.button('Add a screenshot').click()
    await expect(page.getByRole('img', { name: 'Attachment 1' })).toBeVisible()
    await expect(first.button('Send')).toBeInViewport({ ratio: 1 })
    await first.shot('added')
    expect(JSON.stringify(machine.model.requests)).not.toContain('cart is not defined')

    await composer.press('Enter')
    await expect(first.transcript).toContainText('I see the error.')
    const heard = JSON.stringify(machine.model.requests)
    for (const part of ['ReferenceError: cart is not defined', '<h1>Cart</h1>', 'image/png'])
      expect(heard).toContain(part)
  })

  await test.step('the page comes back with its server', async () => {
    await first.button('Stop dev').click()
    await expect(serving(first)).toBeHidden()
    await cart.press('`', 'control')
    await expect(page.getByRole('textbox', { name: 'Terminal input' })).toBeFocused()
    await first.button('Reload').click()
    await expect(page.getByText(/^Nothing answers at localhost/)).toBeVisible()
    await first.shot('stopped')
    await first.button('Run the project').click()
    await cart.shows('h1', 'Cart')
  })

  await test.step('the address bar, and the smallest window', async () => {
    await page.setViewportSize({ width: 900, height: 600 })
    await first.button('Show the preview').click()
    await cart.shows('h1', 'Cart')
    const home = await address(first).inputValue()
    await address(first).fill(`${new URL(home).port}/index.html`)
    await address(first).press('Enter')
    await first.button('Back').click()
    await expect(address(first)).toHaveValue(home)
    await cart.evaluate(() => console.error('Out of stock'))
    await expect(first.button('Add 1 error')).toBeVisible()
    await auditInFull(first, 'preview-small')
  })
})
