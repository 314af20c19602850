import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { processesIn } from '../support/processes-in.ts'
import { auditBothSizes, auditInFull } from './support/audit.ts'
import { bash, expect, test } from './support/machine.ts'

const PROGRAMS = fileURLToPath(new URL('../main/terminals/programs.mjs', import.meta.url))
const program = (...args) => [process.execPath, PROGRAMS, ...args].map((word) => `'${word}'`).join(' ')
const STUBBORN = `(setsid nohup sleep 601 &); sh -c 'trap "" HUP TERM; sleep 602'`

function withTerminal(window) {
  const { page, app } = window
  const terminal = page.getByRole('region', { name: 'Terminal' })
  const rows = terminal.locator('.xterm-rows > div')
  const lines = async () => (await rows.allTextContents()).map((row) => row.replaceAll('\u00a0', ' ').trimEnd())
  const lastLines = async (count) => (await lines()).filter(Boolean).slice(-count)
  const atPrompt = () => expect.poll(() => lastLines(1)).toEqual(['$'])
  const field = terminal.getByRole('textbox', { name: 'Terminal input' })
  return {
    ...window,
    terminal,
    rows,
    lines,
    lastLines,
    atPrompt,
    field,
    press: (key) => page.keyboard.press(key),
    shows: (line) => expect.poll(lines).toContainEqual(line),
    async run(command) {
      await atPrompt()
      await expect(field).toBeFocused()
      await page.keyboard.insertText(command)
      await page.keyboard.press('Enter')
    },
    /** xterm draws under a layer that takes the pointer, so a locator cannot click its text. */
    async pointAt(text) {
      // A row that is drawn again has no box for a moment.
      await expect(async () => {
        const { x, y, height } = await rows.getByText(text).last().boundingBox()
        await page.mouse.move(x + 10, y + height / 2)
      }).toPass({ timeout: 30_000 })
    },
    setSize: (...size) =>
      app.evaluate(({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setSize(...size), size),
    async choose(action) {
      await page
        .locator('header')
        .getByRole('button', { name: /^Actions for/ })
        .click()
      await page.getByRole('menuitem', { name: action }).click()
    },
  }
}

async function open(machine, agent = 'terminal', ...more) {
  machine.write('.bash_profile', `PS1='$ '\nPATH=${machine.env.PATH}\n`)
  return withTerminal(await machine.launch(machine.folder, '--agent', agent, ...more))
}

/** Unlike Playwright's keys, these go on to the menu's accelerators if the page does not take them. */
function pressForReal(app, keyCode, modifiers) {
  return app.evaluate(
    ({ BrowserWindow }, key) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]
      for (const type of ['keyDown', 'keyUp']) webContents.sendInputEvent({ type, ...key })
    },
    { keyCode, modifiers },
  )
}

const recorded = (machine) => readFileSync(join(machine.folder, 'input'), 'utf8')
const sleepers = (machine) => processesIn(machine.home).filter((command) => /^sleep 60\d/.test(command))

test('a full-screen program is drawn and resized, and survives a reload and a crash', { tag: '@full' }, async ({
  machine,
}) => {
  const window = await open(machine)
  const { page, lines, press } = window
  async function expectFrame() {
    await expect(async () => {
      const drawn = await lines()
      expect(drawn[0]).toMatch(/^┌─+┐$/)
      expect(drawn[1]).toContain(`size ${drawn[0].length}x${drawn.length}`)
      expect(drawn.at(-1)).toMatch(/^└─+┘$/)
    }).toPass()
    return lines()
  }
  await expect(window.composer).toHaveCount(0)
  await window.run(`seq 300; ${program('frame')}`)
  const large = await expectFrame()
  await window.setSize(900, 600)
  await expect.poll(async () => (await lines()).length).toBeLessThan(large.length)
  expect((await expectFrame())[0].length).toBeLessThan(large[0].length)
  await page.keyboard.type('kept')
  await window.shows(expect.stringContaining('input:kept'))
  await window.shot('full-screen')

  const before = await lines()
  await page.reload()
  await expect.poll(lines).toEqual(before)
  await expect(window.terminal.locator('.xterm-cursor')).toHaveCount(0)
  await press('ArrowUp')
  await window.pointAt('size')
  await page.mouse.down()
  await page.mouse.up()
  await window.shows(expect.stringMatching(/input:kept\^OA\^\[<0;\d+;2M\^\[<0;\d+;2m/))

  // Playwright cannot follow a page through a crash, so main reads it.
  const shown = () =>
    window.app.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]
      if (webContents.isCrashed() || webContents.isLoading()) return undefined
      const read = `[...document.querySelectorAll('.xterm-rows > div')].map((row) => row.textContent.trimEnd())`
      return webContents.executeJavaScript(read)
    })
  const type = (keyCode, ...modifiers) => pressForReal(window.app, keyCode, modifiers)
  const beforeCrash = await shown()
  await window.app.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    return new Promise((loaded) => webContents.once('did-finish-load', () => loaded()))
  })
  await expect.poll(shown).toEqual(beforeCrash)
  await type('q')
  await expect.poll(async () => (await shown()).filter(Boolean).slice(-2)).toEqual(['300', '$'])
  for (let pages = 0; pages < 12; pages++) await type('PageUp', 'shift')
  await expect.poll(shown).toContain('1')
})

test('a terminal session is named for its command, stops a flood, and starts again after an exit', {
  tag: '@full',
}, async ({ machine }) => {
  const window = await open(machine, 'terminal', '--prompt', 'yes flood')
  const { sidebar, terminal, run } = window
  await window.shows('flood')
  await expect(sidebar.getByRole('button', { name: /^yes flood Terminal · running/ })).toBeVisible()
  await window.page.reload()
  await window.shows('flood')
  await window.press('Control+c')
  await window.atPrompt()
  await expect(sidebar).not.toContainText('running')

  await window.choose('Rename')
  await window.page.getByRole('textbox', { name: 'Name' }).fill('Mine')
  await window.press('Enter')
  await expect(window.page.getByRole('dialog')).toHaveCount(0)
  await window.press('Control+`')
  for (const code of [0, 1, 2, 3, 4]) {
    await run(`exec sh -c 'seq 5000; printf "last of ${code}"; exit ${code}'`)
    await expect(terminal.getByRole('alert')).toContainText(`The shell exited with code ${code}.`)
    await expect.poll(() => window.lastLines(2)).toEqual(['5000', `last of ${code}`])
    if (code === 4) break
    await window.button('Start again').click()
  }
  await expect(sidebar.getByRole('button', { name: /^Mine Terminal · exited with code 4/ })).toBeVisible()
  await window.shot('exited')

  renameSync(machine.folder, `${machine.folder}-moved`)
  await window.button('Start again').click()
  await expect(terminal.getByRole('alert')).toContainText(`${machine.folder} does not exist`)
  mkdirSync(machine.folder)
  await window.button('Try again').click()
  await run('pwd; echo "[$ELECTRON_RUN_AS_NODE]"; shopt -q login_shell && echo login')
  await expect.poll(() => window.lastLines(4)).toEqual([machine.folder, '[]', 'login', '$'])

  await window.quit()
  const data = dirname(machine.database)
  const stored = readdirSync(data).filter((name) => name.startsWith('signalbox.db'))
  const bytes = stored.map((name) => readFileSync(join(data, name), 'latin1')).join('')
  expect([bytes.includes('Mine'), /flood|last of/.test(bytes)]).toEqual([true, false])
})

test('colour, wide characters, links, find, copy and paste', async ({ machine }) => {
  machine.settings({ theme: 'dark' })
  const link = (url, text) => `\x1b]8;;${url}\x07${text}\x1b]8;;\x07`
  const sample = [
    '\x1b[38;2;255;100;0mtrue colour\x1b[m \x1b[31mfailed\x1b[m \x1b[1mbold\x1b[m \x1b[2mdim\x1b[m => needle',
    [30, 90].flatMap((base) => [0, 1, 2, 3, 4, 5, 6, 7].map((n) => `\x1b[${base + n}m${base + n} `)).join(''),
    '\x1b[m漢字🙂\x1b[1mwide\x1b[m',
    '123456\x1b[1mnarrow\x1b[m',
    'http://localhost:5173/plain',
    link('file:///etc/hosts', 'a local file'),
    link('https://example.com/named', 'the needle manual'),
  ]
  machine.write('storefront/sample', `${sample.join('\n')}\n`)
  const window = await open(machine)
  const { app, page, rows, press } = window
  await app.evaluate(({ shell }) => {
    globalThis.opened = []
    shell.openExternal = async (url) => void globalThis.opened.push(url)
  })
  await window.run('cat sample')
  await window.shows('the needle manual')
  // All of it must come through a snapshot too.
  await page.reload()
  await expect(rows.getByText('true colour')).toHaveCSS('color', 'rgb(255, 100, 0)')
  await expect(rows.getByText('failed')).toHaveCSS('color', 'rgb(255, 122, 122)')
  await expect(rows.first()).toHaveCSS('font-family', /JetBrains Mono/)
  await expect(async () => {
    const [wide, narrow] = await Promise.all(['wide', 'narrow'].map((text) => rows.getByText(text).boundingBox()))
    expect(Math.abs(wide.x - narrow.x)).toBeLessThan(1)
  }).toPass()

  for (const [text, url] of [['localhost', /plain/], ['a local file'], ['the needle manual', /named/]]) {
    await window.pointAt(text)
    if (url) await expect(page.locator('.terminal-screen')).toHaveAttribute('title', url)
    await page.mouse.down()
    await page.mouse.up()
  }
  await expect
    .poll(() => app.evaluate(() => globalThis.opened))
    .toEqual(['http://localhost:5173/plain', 'https://example.com/named'])

  await press('Control+Shift+F')
  await page.getByRole('textbox', { name: 'Find in the terminal' }).fill('NEEDLE')
  await expect(page.getByRole('search')).toContainText('2 of 2')
  await press('Enter')
  await expect(page.getByRole('search')).toContainText('1 of 2')
  await window.shot('dark')
  await window.call('setTheme', { theme: 'light' })
  await expect(rows.getByText('failed')).toHaveCSS('color', 'rgb(196, 43, 43)')
  await window.shot('light')
  await press('Escape')
  await expect(window.field).toBeFocused()

  await press('Control+Shift+C')
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('needle')
  await window.run(program('paste'))
  await window.shows('waiting for a paste')
  const text = 'a line with 漢字 and 🙂\n'.repeat(40_000)
  await page.evaluate((text) => navigator.clipboard.writeText(`\x1b[201~${text}`), text)
  await press('Control+Shift+V')
  const typed = `\x1b[200~[201~${text.replaceAll('\n', '\r')}\x1b[201~`
  await window.shows(createHash('sha1').update(typed).digest('hex'))
})

test('a focused terminal keeps the shell’s keys, and each query is answered once', async ({ machine }) => {
  machine.settings({ theme: 'light' })
  const window = await open(machine)
  const { app, page } = window
  await window.run(program('record', JSON.stringify('\x1b[c\x1b[5n\x1b]11;?\x07\x1b]52;c;?\x07')))
  await window.shows('recording')
  await page.reload()
  await window.shows('recording')

  const letters = [...'bnkrwfczaqvxmy']
  for (const letter of letters) await pressForReal(app, letter, ['control'])
  for (const [key, ...held] of [['Escape'], ['Tab'], ['Tab', 'shift'], ['f', 'alt'], ['Enter', 'shift']]) {
    await pressForReal(app, key, held)
  }
  const answers = '\x1b[?1;2c\x1b[0n\x1b]11;rgb:ffff/ffff/ffff\x1b\\'
  const controls = String.fromCharCode(...letters.map((letter) => letter.charCodeAt(0) & 31))
  const expected = `${answers}${controls}\x1b\t\x1b[Z\x1bf\x1b\r`
  await expect.poll(() => recorded(machine)).toBe(expected)
  await expect(window.sidebar).toBeVisible()

  // The Enter that confirms an input method's text sends only the text.
  const cdp = await page.context().newCDPSession(page)
  await cdp.send('Input.imeSetComposition', { text: 'にほ', selectionStart: 2, selectionEnd: 2 })
  await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 })
  await cdp.send('Input.insertText', { text: '日本' })
  await expect.poll(() => recorded(machine)).toBe(`${expected}日本`)

  // Outside the terminal, the same keys reach the app and the menu.
  await window.press('Control+`')
  await expect(window.field).not.toBeFocused()
  await pressForReal(app, 'b', ['control'])
  await expect(window.sidebar).toBeHidden()
  await Promise.all([page.waitForEvent('load'), pressForReal(app, 'r', ['control'])])
})

test('the view follows output again after the scrollback is erased under it', { tag: '@full' }, async ({ machine }) => {
  const window = await open(machine)
  await window.run(`seq 300; until [ -e go ]; do sleep 0.05; done; printf '\\e[3J'; seq 1000 1300`)
  await window.shows('300')
  await window.press('Shift+PageUp')
  await expect.poll(window.lines).not.toContain('300')
  machine.write('storefront/go', '')
  await expect.poll(() => window.lastLines(2)).toEqual(['1300', '$'])
})

test('an agent’s session has a dock of terminals, which sends nothing while it is collapsed', async ({ machine }) => {
  machine.script({ make: [bash('touch made.txt'), { text: 'Made it.' }] })
  const window = await open(machine, 'claude_local', '--prompt', '[[make]] Make a file')
  const { page, approval, press } = window
  const tabs = page.getByRole('tablist', { name: 'Terminals' }).getByRole('tab')
  const height = async () => Math.round((await page.locator('.terminal-dock').boundingBox()).height)
  await expect(approval).toContainText('touch made.txt')
  expect(processesIn(machine.home)).not.toContain('/bin/bash -l')
  await press('Control+`')
  await window.run('sh -c "until [ -e go ]; do sleep 0.05; done"; seq 200000; touch done')
  expect(processesIn(machine.home)).toContain('/bin/bash -l')
  await press('Escape')

  const { x, y } = await page.getByRole('separator', { name: 'Resize the terminals' }).boundingBox()
  await page.mouse.move(x + 100, y)
  await page.mouse.down()
  await page.mouse.move(x + 100, y - 60, { steps: 3 })
  await page.mouse.up()
  await expect.poll(() => page.evaluate(() => Number(localStorage['dock-height']))).toBeGreaterThan(250)
  const dragged = await height()
  await page.reload()
  await window.shows(expect.stringContaining('seq 200000'))
  expect(Math.abs((await height()) - dragged)).toBeLessThan(2)
  await expect(approval).toBeVisible()

  // A chord with Shift is the app's, also in a terminal.
  await press('Control+`')
  await expect(window.field).toBeFocused()
  await press('Control+Shift+`')
  await expect(tabs).toHaveCount(2)
  await window.atPrompt()
  await auditBothSizes(window, 'dock')
  await expect(window.field).toBeFocused()
  await press('Control+Shift+Y')
  await expect(window.transcript).toContainText('Made it.')
  await window.run('exit 0')
  await expect(tabs).toHaveCount(1)
  await expect(window.composer).toBeFocused()

  await expect(window.turns).toHaveCount(1)
  const question = await window.app.evaluate(({ dialog, Menu }) => {
    const asked = Promise.withResolvers()
    dialog.showMessageBox = async (_, { message, cancelId }) => {
      asked.resolve(message)
      return { response: cancelId }
    }
    Menu.getApplicationMenu().getMenuItemById('quit').click()
    return asked.promise
  })
  expect(question).toBe('A command is still running in 1 terminal. Quit anyway?')

  await window.button('Hide the terminals').click()
  await expect(window.terminal).toHaveCount(0)
  await auditInFull(window, 'dock-collapsed')
  await page.evaluate(() => {
    window.heard = 0
    window.signalbox.on('terminal', () => window.heard++)
  })
  machine.write('storefront/go', '')
  await expect.poll(() => existsSync(join(machine.folder, 'done'))).toBe(true)
  expect(await page.evaluate(() => window.heard)).toBe(0)
  await tabs.click()
  await window.shows('200000')
  await expect(window.field).toBeFocused()
  await press('Control+`')
  await expect(window.composer).toBeFocused()

  await window.choose('Archive')
  await expect(tabs).toHaveCount(0)
  await expect.poll(() => processesIn(machine.home)).not.toContain('/bin/bash -l')
})

test('Shift+Enter is a new line in Claude Code’s own interface', { tag: '@full' }, async ({ machine }) => {
  machine.script({
    lines: [({ raw }) => ({ text: raw.includes('one\\ntwo') ? 'Both lines came.' : 'One line came.' })],
  })
  const known = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [machine.env.ANTHROPIC_API_KEY], rejected: [] },
    projects: { [machine.folder]: { hasTrustDialogAccepted: true } },
  }
  machine.write('.claude.json', JSON.stringify(known))
  const window = await open(machine)
  await window.run('claude')
  await window.shows(expect.stringMatching(/^❯/))
  await window.page.keyboard.type('[[lines]] one')
  await window.shows(expect.stringContaining('[[lines]] one'))
  await window.press('Shift+Enter')
  await window.page.keyboard.type('two')
  await window.shows('  two')
  await window.press('Enter')
  await window.shows(expect.stringContaining('Both lines came.'))
  await window.shot('claude')
})

for (const [ending, tag] of [
  ['delete', ['@full']],
  ['quit', ['@full']],
  ['kill', []],
]) {
  test(`${ending} ends the whole tree`, { tag }, async ({ machine }) => {
    const window = await open(machine)
    await window.run(STUBBORN)
    await expect.poll(() => sleepers(machine)).toHaveLength(2)
    if (ending === 'delete') {
      await window.choose('Delete')
      await window.button('Delete').click()
      await expect.poll(() => sleepers(machine)).toEqual([])
    }
    await (ending === 'kill' ? window.kill() : window.quit())
    await expect.poll(() => processesIn(machine.home)).toEqual([])
  })
}
