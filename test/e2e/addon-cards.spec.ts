import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { auditInFull } from './support/audit.ts'
import { bash, ELECTRON, expect, QUICK_DEMO, test, tool } from './support/machine.ts'

const EXAMPLE = fileURLToPath(new URL('../../resources/addons/kubernetes', import.meta.url))
const MCP_SERVER = fileURLToPath(new URL('../renderer/addons/cluster-server.mjs', import.meta.url))
const LOCK = new URL('../../src/main/host/store/lock.ts', import.meta.url)
const ADDONS = '.config/signalbox/addons'
/** A hang is reported after eight seconds, and then the page starts again. */
const SLOW = { timeout: 45_000 }

const card = (box, id) => box.page.locator(`[data-visualizer="${id}"]`)
const entry = (box, name) => box.page.getByRole('region', { name, exact: true })
const showAddons = (box) => box.sidebar.getByRole('button', { name: /^Addons/ }).click()
const showSession = (box) => box.page.keyboard.press('ControlOrMeta+1')
const press = (within, name) => within.getByRole('button', { name, exact: true }).click()

/** Puts an addon in the addons folder. Its first file is its entry. */
function dropIn(machine, id, files) {
  for (const [name, text] of Object.entries(files)) machine.write(`${ADDONS}/${id}/${name}`, text)
  machine.write(`${ADDONS}/${id}/addon.json`, JSON.stringify({ id, renderer: Object.keys(files)[0] }))
}

const commandCard = (id, body, priority = 0) =>
  `{ id: '${id}', actionKinds: ['TerminalAction'], priority: ${priority}, Body: ${body} }`

/** A session with a failed command, whose card opens by itself. */
async function launchWithCommand(machine) {
  machine.script({ default: [bash('ls nowhere'), { text: 'It is missing.' }] })
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Look')
  await expect(box.turns).toHaveCount(1)
  return box
}

async function checkThemes(box, name) {
  await box.page.mouse.move(0, 0)
  for (const theme of ['light', 'dark']) {
    await box.call('setTheme', { theme })
    await box.page.waitForFunction((theme) => matchMedia(`(prefers-color-scheme: ${theme})`).matches, theme)
  }
  await auditInFull(box, name)
}

async function dragIn(box, folder) {
  const devTools = await box.page.context().newCDPSession(box.page)
  const data = { items: [], files: [folder], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await devTools.send('Input.dispatchDragEvent', { type, x: 700, y: 500, data })
  }
}

test('the kubectl example is installed, used, edited, broken, mended, disabled and removed', async ({ machine }) => {
  const source = join(machine.home, 'code/kubernetes')
  cpSync(EXAMPLE, source, { recursive: true })
  const edit = (name, from, to) =>
    writeFileSync(join(source, name), readFileSync(join(source, name), 'utf8').replace(from, to))
  const servers = { mcpServers: { cluster: { command: process.execPath, args: [MCP_SERVER] } } }
  const args = [`--mcp-config=${machine.write('mcp.json', JSON.stringify(servers))}`, '--allowedTools=mcp__cluster']
  machine.settings({ agents: { claude_local: { args: [...args, '--tools=Bash'] } } })
  const manifest = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\n'
  const namespaces = ['dev', 'staging', 'prod']
  machine.script({
    default: [
      ...namespaces.map((namespace) => tool('mcp__cluster__kubectl_apply', { namespace, manifest })),
      tool('mcp__cluster__kubectl_get', { kind: 'pods' }),
      { text: 'Rolled out everywhere.' },
    ],
  })
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Roll out the shop')
  await expect(box.turns).toHaveCount(1)

  await showAddons(box)
  await expect(box.page.getByRole('heading', { name: 'No addons yet' })).toBeVisible()
  await checkThemes(box, 'empty')
  await box.app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
  }, source)
  await box.button('Install from a folder…').click()
  const dialog = box.page.getByRole('dialog', { name: 'Install Kubernetes 1.0.0?' })
  await expect(dialog).toContainText('trusted local code, with your full power')
  await dialog.getByRole('radio', { name: /^Link/ }).check()
  await checkThemes(box, 'dialog')
  await press(dialog, 'Install')
  const listed = entry(box, 'Kubernetes')
  await expect(listed).toContainText('kubectl-apply overrides the built-in mcp for the steps it matches')
  await expect(box.page.getByRole('status', { name: /^New addon/ })).toHaveCount(0)

  await showSession(box)
  await box.step(/Used 4 tools/).click()
  for (const step of await box.step(/Used cluster/).all()) await step.click()
  const applied = card(box, 'kubectl-apply')
  await expect(applied).toHaveText(
    namespaces.map((name) => new RegExp(`2 of 3 changed.*web-${name}configured.*created`)),
  )
  await expect(card(box, 'mcp')).toContainText('Three pods are running.')
  await press(applied.last(), 'Manifest')
  await expect(applied.last().getByRole('group', { name: 'Manifest' })).toContainText('kind: Deployment')
  await checkThemes(box, 'cards')

  await box.page.evaluate(() => {
    window.flashed = false
    new MutationObserver(() => {
      window.flashed ||= document.querySelectorAll('[data-visualizer=mcp]').length > 1
    }).observe(document.body, { subtree: true, childList: true, attributes: true })
  })
  edit('index.tsx', '<strong>kubectl apply', '<strong>Rollout')
  await expect(applied.first()).toContainText('Rollout')
  edit('card.css', 'border-radius: 8px', 'border-radius: 2px')
  await expect(applied.locator('.kube').first()).toHaveCSS('border-radius', '2px')
  expect(await box.page.evaluate(() => window.flashed)).toBe(false)

  edit('index.tsx', 'const APPLIED =', 'const APPLIED = =')
  await expect(card(box, 'mcp')).toHaveCount(4)
  await press(box.sidebar, 'Addons 1 with errors')
  await expect(listed.getByRole('alert')).toHaveText('index.tsx:6:17: Unexpected "="')
  edit('index.tsx', 'const APPLIED = =', 'const APPLIED =')
  await expect(listed).toContainText('kubectl-apply')
  await expect(listed.getByRole('alert')).toHaveCount(0)

  const styles = box.page.locator('link[href*="/addons/"]')
  await expect(styles).toHaveCount(1)
  await press(listed, 'Disable')
  await expect(styles).toHaveCount(0)
  await showSession(box)
  await expect(card(box, 'mcp')).toHaveCount(4)
  await showAddons(box)
  await press(listed, 'Enable')
  await showSession(box)
  await expect(applied).toHaveCount(3)

  await showAddons(box)
  await press(listed, 'Remove')
  await press(box.page.getByRole('dialog'), 'Remove')
  await expect(listed).toHaveCount(0)
  await showSession(box)
  await expect(card(box, 'mcp')).toHaveCount(4)
  expect(existsSync(join(source, 'index.tsx'))).toBe(true)
})

test('a dragged folder is copied, replaced or refused, and an adapter package is given its agent', {
  tag: '@full',
}, async ({ machine }) => {
  const box = await machine.launch()
  const dialog = box.page.getByRole('dialog')
  await showAddons(box)
  await dragIn(box, EXAMPLE)
  await press(dialog, 'Install')
  await expect(entry(box, 'Kubernetes')).toContainText('kubectl-apply')

  machine.write('next/addon.json', '{ "id": "example.kubernetes", "version": "2.0.0", "renderer": "index.ts" }')
  machine.write('next/index.ts', 'export default (')
  await dragIn(box, join(machine.home, 'next'))
  await expect(box.page.getByRole('alert')).toContainText(/Nothing was installed.*index\.ts:1:17/s)
  await expect(entry(box, 'Kubernetes')).toContainText('kubectl-apply')
  machine.write('next/index.ts', 'export default () => {}')
  await dragIn(box, join(machine.home, 'next'))
  await expect(dialog).toContainText('It replaces Kubernetes 1.0.0')
  await press(dialog, 'Replace')
  await expect(entry(box, 'example.kubernetes')).toContainText('2.0.0')
  await expect(box.page.getByText('kubectl-apply')).toHaveCount(0)

  machine.write('adapter/package.json', '{ "name": "hermes", "exports": { "./ui-parser": "./parser.js" } }')
  machine.write('adapter/parser.js', 'export const parseStdoutLine = () => []')
  await dragIn(box, join(machine.home, 'adapter'))
  await expect(dialog).not.toContainText('full power')
  await dialog.getByRole('textbox', { name: 'Command' }).fill('cat')
  await auditInFull(box, 'package')
  await press(dialog, 'Install')
  await expect(entry(box, 'hermes').getByRole('term')).toHaveText(['Agent', 'Parser'])
  await checkThemes(box, 'list')
  expect(await box.page.evaluate(() => window.signalbox.pathOfDropped(new File([], '/etc')))).toMatchObject({
    ok: false,
  })
})

test('a dropped-in agent says which built-in one it replaces', { tag: '@full' }, async ({ machine }) => {
  const box = await launchWithCommand(machine)
  const agents = [{ type: 'copilot_local', command: ['cat'] }]
  machine.write(`${ADDONS}/rival/addon.json`, JSON.stringify({ id: 'rival', agents }))
  const notice = box.page.getByRole('status', { name: 'New addon: rival' })
  await expect(notice).toContainText('It replaces the built-in Copilot CLI (copilot_local).')
  await notice.getByRole('button', { name: 'OK' }).click()
  await expect(notice).toHaveCount(0)
})

test('dropped-in addons are announced, load in every form, and fail alone', { tag: '@full' }, async ({ machine }) => {
  const box = await launchWithCommand(machine)
  const notice = (id) => box.page.getByRole('status', { name: `New addon: ${id}` })
  dropIn(machine, 'fails', {
    'index.ts': `import { check } from './lib/check'
      export default (api) => { api.registerToolVisualizer(${commandCard('fails', '() => null', 9)}); check() }`,
    'lib/check.ts': "type Unused = 1\nexport function check() {\n  throw new Error('No licence')\n}",
  })
  dropIn(machine, 'early', { 'index.js': '\nmissing()' })
  dropIn(machine, 'throws', {
    'index.tsx': `const Body = (props: any) =>\n  props.no.field
      export default (api) => api.registerToolVisualizer(${commandCard('throws', 'Body', 5)})`,
  })
  dropIn(machine, 'slots', {
    'index.mjs': `import { jsx } from 'react/jsx-runtime'
      import { OutputPane } from 'signalbox/visualizers'
      const output = await Promise.resolve('From a slot')
      export const slots = { 'conversation.event.visualizers': [${commandCard('slots', '() => jsx(OutputPane, { output })')}] }`,
  })
  await expect(card(box, 'slots')).toContainText('From a slot')
  for (const id of ['early', 'fails', 'slots']) {
    await press(notice(id), 'OK')
    await expect(notice(id)).toHaveCount(0)
  }

  dropIn(machine, 'common', {
    'index.js': `const React = require('react')
      const Body = () => React.createElement('p', null, React.useState('From CommonJS')[0])
      module.exports = (api) => api.registerToolVisualizer(${commandCard('common', 'Body', 1)})`,
  })
  await expect(card(box, 'common')).toContainText('From CommonJS')
  await expect(notice('common')).toContainText('full power')
  await checkThemes(box, 'notices')
  await press(notice('common'), 'Disable')
  await expect(card(box, 'slots')).toBeVisible()
  await expect(notice('common')).toHaveCount(0)

  await press(box.sidebar, 'Addons 3 with errors')
  await expect(entry(box, 'fails').getByRole('alert')).toHaveText('lib/check.ts:3:9: No licence')
  await expect(entry(box, 'early').getByRole('alert')).toHaveText([
    /must export a default function/,
    'index.js:2:1: missing is not defined',
  ])
  await expect(entry(box, 'throws').getByRole('alert')).toHaveText(/^index\.tsx:2:12: Cannot read .*The card throws/)
  await auditInFull(box, 'errors')
})

test('the manual’s first card works as it is printed', { tag: '@full' }, async ({ machine }) => {
  const manual = readFileSync(new URL('../../docs/addons.md', import.meta.url), 'utf8')
  const [manifest, source] = [...manual.matchAll(/```\w+\n(.*?)```/gs)].map(([, code]) => code)
  machine.write(`${ADDONS}/my-card/addon.json`, manifest)
  machine.write(`${ADDONS}/my-card/index.tsx`, source)
  machine.settings(QUICK_DEMO)
  const box = await machine.launch()
  await box.button('Try the demo').click()
  await box.button('Allow').click()
  await expect(card(box, 'my-tests')).toContainText(/My tests.*failed.*expected 6492/s)
})

test('an addon that is disabled while it loads never shows', { tag: '@full' }, async ({ machine }) => {
  dropIn(machine, 'slow', {
    'index.js': `import './look.css'
      export default async function register(api) {
        api.registerToolVisualizer(${commandCard('early', '() => "Early"')})
        await new Promise((resolve) => { window.goOn = resolve })
        api.registerToolVisualizer(${commandCard('late', '() => "Late"')})
        return () => { window.cleanedUp = true }
      }`,
    'look.css': 'body { display: none }',
  })
  const box = await launchWithCommand(machine)
  await box.page.waitForFunction(() => window.goOn)
  await showAddons(box)
  await press(entry(box, 'slow'), 'Disable')
  await expect(entry(box, 'slow')).toContainText('Disabled')
  await box.page.evaluate(() => window.goOn())
  await box.page.waitForFunction(() => window.cleanedUp)
  await showSession(box)
  await expect(card(box, 'terminal')).toContainText('nowhere')
  await expect(box.page.locator('link[href*="/addons/"]')).toHaveCount(0)
})

/** Playwright lets go of a page that has crashed, so main is asked about it. It also answers the system's dialogs. */
async function throughMain(box) {
  await box.app.evaluate(({ dialog }) => {
    globalThis.asked = []
    dialog.showMessageBox = async (_, { message, detail, buttons }) => {
      globalThis.asked.push(message)
      globalThis.detail = detail
      return { response: buttons.indexOf('Use safe mode') }
    }
  })
  const inPage = (code) =>
    box.app.evaluate(({ BrowserWindow }, code) => {
      // A page that hangs or dies never answers.
      const silence = new Promise((resolve) => setTimeout(resolve, 1000, ''))
      const answer = Promise.try(() => BrowserWindow.getAllWindows()[0].webContents.mainFrame.executeJavaScript(code))
      return Promise.race([answer.catch(() => ''), silence])
    }, code)
  const click = (name) =>
    `[...document.querySelectorAll('button')].find((b) => b.innerText.trim() === '${name}')?.click() ?? 0`
  return {
    asked: () => box.app.evaluate(() => globalThis.asked),
    shows: (text) => expect.poll(() => inPage('document.body?.innerText ?? ""'), SLOW).toMatch(text),
    click: (name) => inPage(click(name)),
  }
}

test('a card that loops for ever is survived through safe mode', { tag: '@full' }, async ({ machine }) => {
  const box = await launchWithCommand(machine)
  const main = await throughMain(box)
  dropIn(machine, 'harmless', { 'index.js': 'export default () => {}' })
  dropIn(machine, 'loop', {
    'index.js': `export default (api) => api.registerToolVisualizer(${commandCard('loop', '() => { for (;;); }')})`,
  })
  await main.shows(/Safe mode\..*It is missing\./s)
  expect(await main.asked()).toEqual(['The window is not responding.'])
  expect(await box.app.evaluate(() => globalThis.detail)).toMatch(/^It was running code of the addon “loop”\./)
  await machine.cli('addon', 'remove', 'harmless')

  await main.click('Show addons')
  await main.shows(/Off in safe mode/)
  await main.click('Disable')
  await main.shows(/Disabled/)
  await main.click('Leave safe mode')
  await main.shows(/^(?!.*Safe mode\.).*Disabled/s)
})

test('safe mode is offered after a crash, if an addon has window code', async ({ machine }) => {
  const box = await machine.launch()
  const main = await throughMain(box)
  const crash = () =>
    box.app.evaluate(async ({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]
      const loaded = new Promise((resolve) => webContents.once('did-finish-load', resolve))
      process.kill(webContents.getOSProcessId(), 'SIGKILL')
      await loaded
    })
  await main.shows(/Welcome/)
  await crash()
  await main.shows(/Welcome/)
  expect(await main.asked()).toEqual([])

  dropIn(machine, 'quiet', { 'index.js': 'export default () => {}' })
  await main.shows(/quiet appeared/)
  await crash()
  await main.shows(/Safe mode\./)
  expect(await main.asked()).toEqual(['The window crashed.'])
})

test('--safe-mode gets past a loop at start-up', { tag: '@full' }, async ({ machine }) => {
  dropIn(machine, 'loop', { 'index.js': 'for (;;);' })
  const box = await machine.launch('--safe-mode')
  await expect(box.page.getByRole('status', { name: 'Safe mode' })).toBeVisible()
  await box.button('Show addons').click()
  await expect(entry(box, 'loop')).toContainText('Off in safe mode')
  await checkThemes(box, 'safe-mode')
})

test('--safe-mode rescues an app that hangs', { tag: '@full' }, async ({ machine }) => {
  dropIn(machine, 'loop', { 'index.js': 'for (;;);' })
  const box = await machine.launch('--safe-mode')
  await expect(box.page.getByRole('status', { name: 'Safe mode' })).toBeVisible()
  const main = await throughMain(box)
  await box.app.evaluate(({ dialog }) => {
    dialog.showMessageBox = () => new Promise(() => {})
  })
  await main.click('Leave safe mode')
  const note = join(machine.home, '.local/share/signalbox/window-hung')
  await expect.poll(() => existsSync(note), SLOW).toBe(true)
  expect(await machine.cli('--safe-mode')).toMatchObject({ code: 0 })
  await main.shows(/Safe mode\./)
  expect(existsSync(note)).toBe(false)
})

test('a launch after one that was killed while it hung offers safe mode before any addon runs', {
  tag: '@full',
}, async ({ machine }) => {
  const hung = await machine.launch()
  await expect(hung.sidebar).toBeVisible()
  const page = await hung.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(),
  )
  dropIn(machine, 'loop', { 'index.js': 'for (;;);' })
  await expect.poll(() => existsSync(join(machine.home, '.local/share/signalbox/window-hung')), SLOW).toBe(true)
  process.kill(hung.app.process().pid, 'SIGSTOP')
  process.kill(page, 'SIGKILL')
  await hung.kill()

  // The question comes with the page's boot, which waits while the test holds the data folder.
  const hold = `import { lockDataFolder } from '${LOCK}'
    const { value: lock } = lockDataFolder('.local/share/signalbox')
    console.log(lock.held)
    process.stdin.on('end', lock.release).resume()`
  const env = { ...machine.env, ELECTRON_RUN_AS_NODE: '1' }
  const holder = spawn(ELECTRON, ['--input-type=module', '-e', hold], { cwd: machine.home, env })
  await once(holder.stdout, 'data')
  const box = await machine.launch()
  const main = await throughMain(box)
  holder.stdin.end()
  await main.shows(/Safe mode\./)
  expect(await main.asked()).toEqual(['The window stopped responding last time.'])
})
