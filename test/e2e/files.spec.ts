import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { initRepository } from '../support/git.ts'
import { auditInFull } from './support/audit.ts'
import { query } from './support/database.ts'
import { keyboardOf } from './support/keyboard.ts'
import { expect, test } from './support/machine.ts'

const CART = Array.from({ length: 200 }, (_, line) => `export const price${line + 1} = ${line + 1}\r\n`).join('')

test('a path opens at its line, is edited beside an agent, and goes into a message', async ({ machine }) => {
  const repo = initRepository(machine.folder, machine.home)
  repo.commit({ 'src/cart.js': CART, 'docs/my notes.md': '# Notes\n\nRound once.\n', 'logo.png': Buffer.of(1, 0, 2) })
  const opened = join(machine.home, 'opened')
  const editor = machine.write('editor', `#!/bin/sh\necho "$1" > ${opened}`, { mode: 0o755 })
  machine.settings({ editor: [editor, '{file}:{line}'], openFilesIn: 'viewer' })
  const text =
    'The price is set in `src/cart.js:150`, as [the notes](docs/my%20notes.md#L3) say, and not in src/gone.js:4.'
  machine.script({ default: [{ text }] })
  const box = await machine.launch(machine.folder, '--prompt', 'Where is the price?')
  const { page } = box
  const links = box.transcript.getByRole('link')
  const caretLine = page.locator('.cm-activeLine')
  const menuItem = (name) => page.getByRole('menuitem', { name, exact: true })
  const notedAsUnsaved = () => query(machine, "SELECT text FROM unsent WHERE kind = 'unsaved-files'")
  await page.setViewportSize({ width: 1520, height: 900 })

  await test.step('links open in the viewer, or in the editor', async () => {
    await expect(links).toHaveText(['src/cart.js:150', 'the notes'])
    await links.last().click()
    await expect(caretLine).toHaveText('Round once.')
    await links.first().click({ modifiers: ['ControlOrMeta'] })
    await expect
      .poll(() => existsSync(opened) && readFileSync(opened, 'utf8'))
      .toBe(`${machine.folder}/src/cart.js:150\n`)
    await links.first().press('Enter')
    await expect(caretLine).toHaveText('export const price150 = 150')
    await expect(caretLine).toBeInViewport()
    await expect(caretLine.getByText('const')).toHaveAttribute('style', /keyword/)
  })

  await test.step('an edit outlasts a reload, and is never saved over another', async () => {
    await page.keyboard.type('// ')
    await page.reload()
    const theirs = CART.replace('= 2\r', '= 22\r')
    repo.write({ 'src/cart.js': theirs })
    await expect(box.composer).toBeVisible()
    await page.keyboard.press('ControlOrMeta+P')
    await page.getByRole('combobox', { name: 'Open a file' }).fill('crt:150')
    await expect(page.getByRole('option')).toHaveCount(1)
    await auditInFull(box, 'quick-open')
    await page.keyboard.press('Enter')
    await expect(caretLine).toHaveText('// export const price150 = 150')
    await page.keyboard.press('ControlOrMeta+S')
    await expect(page.getByRole('alert')).toContainText('has changed since you began')
    await auditInFull(box, 'outdated')
    expect(repo.read('src/cart.js')).toBe(theirs)
    await box.button('Apply my edits to the new version').click()
    await box.button('Save').click()
    await expect.poll(() => repo.read('src/cart.js')).toBe(theirs.replace('export const price150', '// $&'))
    await expect(box.button('Save')).toHaveCount(0)
    // What came from the disk is no step to undo.
    await page.getByRole('textbox', { name: 'Text of src/cart.js' }).press('ControlOrMeta+Z')
    await expect(box.button('Save')).toHaveCount(0)
  })

  await test.step('commands save, open a picker and rewind, and deleting names an unsaved edit', async () => {
    const keys = keyboardOf(box)
    await page.keyboard.type('/* more */')
    await keys.palette('Delete this session')
    await expect(page.getByRole('list', { name: /unsaved edits/ })).toHaveText('src/cart.js')
    await expect.poll(notedAsUnsaved).toEqual([{ text: '["src/cart.js"]' }])
    await keys.press('Escape')
    await keys.press('ControlOrMeta+s')
    await expect.poll(notedAsUnsaved).toEqual([{ text: '' }])
    await expect.poll(() => repo.read('src/cart.js')).toContain('/* more */')

    await keys.palette('Choose the mode…')
    await keys.reach(page.getByRole('menuitemradio', { name: /^Plan/ }), 'ArrowDown')
    await keys.press('Enter')
    await expect(box.button('Mode: Plan')).toBeVisible()
    await keys.palette('Rewind the last turn')
    await expect(page.getByRole('dialog')).toContainText('1 file will be put back')
    await keys.press('Escape')
  })

  await test.step('the tree and the context menus', async () => {
    await box.button('Tree of files').click()
    await page.getByRole('treeitem', { name: 'logo.png' }).click()
    await expect(page.getByText('logo.png is not a text file.')).toBeVisible()
    for (const key of ['ArrowUp', 'Enter', 'ContextMenu']) await page.keyboard.press(key)
    await expect(menuItem('Copy the path')).toBeVisible()
    await auditInFull(box, 'menu')
    await page.keyboard.press('ArrowDown')
    await expect(page.getByRole('menuitem').and(page.locator(':focus'))).toHaveCount(1)
    await menuItem('Mention in the message').press('Enter')
    await expect(box.composer).toHaveValue('@src/cart.js ')

    const prompt = box.transcript.getByText('Where is the price?')
    await prompt.selectText()
    await prompt.click({ button: 'right', position: { x: 20, y: 8 } })
    await menuItem('Quote in the message').click()
    await expect(box.composer).toHaveValue('@src/cart.js\n\n> Where is the price?\n\n')
  })

  await test.step('any file, and a folder, goes into the message', async () => {
    await box.composer.fill('')
    await box.composer.pressSequentially('@docs')
    await expect(page.getByRole('option').first()).toHaveText('docs/')
    await box.composer.press('Enter')
    const files = [join(machine.folder, 'docs/my notes.md'), machine.write('report.pdf', '%PDF')]
    const { x, y } = await box.composer.boundingBox()
    const devtools = await page.context().newCDPSession(page)
    for (const type of ['dragEnter', 'dragOver', 'drop']) {
      await devtools.send('Input.dispatchDragEvent', {
        type,
        x: x + 9,
        y: y + 9,
        data: { items: [], files, dragOperationsMask: 1 },
      })
    }
    await expect(box.composer).toHaveValue(`@docs/ @"docs/my notes.md" @${files[1]} `)
  })

  await test.step('a path in a terminal', async () => {
    await page.setViewportSize({ width: 900, height: 600 })
    await page.keyboard.press('Control+`')
    await expect(page.locator('.xterm-rows')).toContainText('storefront')
    await page.keyboard.type('clear; echo "src/cart.js:$((3+4)) 失敗"\n')
    const row = page.locator('.xterm-rows > div', { hasText: 'src/cart.js:7' })
    await expect(row).toBeVisible()
    const { x, y } = await row.boundingBox()
    await page.mouse.move(x + 20, y + 6)
    await expect(page.locator('.xterm-cursor-pointer')).toBeVisible()
    await page.mouse.click(x + 20, y + 6)
    await expect(caretLine).toHaveText('export const price7 = 7')
    await auditInFull(box, 'small')
  })

  await test.step('an edit that the window has lost no longer holds up a clean-up', async () => {
    await page.keyboard.type('// ')
    await expect.poll(notedAsUnsaved).toEqual([{ text: '["src/cart.js"]' }])
    await page.evaluate(() => localStorage.clear())
    await page.reload()
    await expect(box.composer).toBeVisible()
    await page.keyboard.press('ControlOrMeta+P')
    await page.getByRole('option', { name: /cart\.js/ }).click()
    await expect.poll(notedAsUnsaved).toEqual([{ text: '' }])
  })
})
