import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { artifact, cutInFile, file, SERVER, shell, start } from '../support/artifacts.ts'
import { auditInFull } from './support/audit.ts'
import { expect, STREAMING_AGENT, test } from './support/machine.ts'
import { previewIn } from './support/preview.ts'

const PAGE = `<!doctype html>
<html lang="en">
  <title>Bakery</title>
  <body style="font-family: sans-serif; padding: 16px">
    <main>
      <h1>Corner bakery</h1>
      <p>Fresh bread from seven.</p>
    </main>
  </body>
</html>`

/** A plain command that prints each file `part-N` of the home folder as it appears. */
const ECHO = `import { existsSync, readFileSync } from 'node:fs'
let part = 1
setInterval(() => {
  const text = existsSync('../part-' + part) && readFileSync('../part-' + part, 'utf8')
  if (!text) return
  process.stdout.write(text)
  part++
}, 20)`

const ASKS = 'read -p "Name? " name; echo $name >> runs.txt'

/** Runs in the previewed page, and names what it could get at. */
async function reachable() {
  async function readAddon(mode) {
    const source = await (await fetch('signalbox://app/api/adapters/own/ui-parser.js', { mode })).text()
    if (!source.includes('parseStdoutLine')) throw new Error('Refused')
    return true
  }
  function inWorker(mode) {
    const source = `(${readAddon})('${mode}').then(postMessage, () => postMessage(false))`
    const worker = new Worker(URL.createObjectURL(new Blob([source])))
    return new Promise((resolve, reject) =>
      worker.addEventListener('message', ({ data }) => (data ? resolve() : reject())),
    )
  }
  const attempts = {
    bridge: () => window.signalbox.boot,
    parent: () => parent.signalbox.boot,
    node: () => process.pid,
    files: () => fetch('file:///', { mode: 'no-cors' }),
    addons: () => readAddon('cors'),
    addonsInWorker: () => inWorker('cors'),
    addonsInWorkerWithoutCors: () => inWorker('no-cors'),
    clipboard: () => navigator.clipboard.readText(),
    notifications: async () => ({ granted: {} })[await Notification.requestPermission()].valueOf(),
    windows: () => open('/').name,
  }
  const results = await Promise.allSettled(Object.values(attempts).map(async (attempt) => attempt()))
  return Object.keys(attempts).filter((_, index) => results[index].status === 'fulfilled')
}

function parts(box) {
  const panel = box.page.getByRole('complementary', { name: 'Side panel' })
  return {
    panel,
    tree: panel.getByRole('tree', { name: 'Files' }),
    code: panel.getByRole('group', { name: 'Code' }),
    terminal: box.page.getByRole('region', { name: 'Terminal', exact: true }),
    actions: (title) => box.page.getByRole('group', { name: `Artifact: ${title}` }).locator('.step-line'),
  }
}

test('an artifact streams into the workbench, is approved and previewed, and never runs again', {
  tag: '@full',
}, async ({ machine }) => {
  const read = (path) => readFileSync(join(machine.folder, path), 'utf8')
  machine.settings({
    agents: { echo: { name: 'Echo', command: ['node', machine.write('echo.mjs', ECHO)], artifacts: true } },
  })
  machine.write('storefront/index.html', PAGE.replace('seven', 'eight'))
  const own = { id: 'own', agents: [{ type: 'own', command: ['cat'], uiParser: 'parser.js' }] }
  machine.write('.config/signalbox/addons/own/addon.json', JSON.stringify(own))
  machine.write('.config/signalbox/addons/own/parser.js', 'exports.parseStdoutLine = () => []')
  let box = await machine.launch(machine.folder, '--agent', 'echo')
  let { panel, tree, code, terminal, actions } = parts(box)
  const lines = Array.from({ length: 120 }, (_, line) => `export const price${line} = ${line}`).join('\n')
  const work = [file('index.html', PAGE), file('server.mjs', SERVER), shell(ASKS), start('node server.mjs')]
  const answer = `I will build it.\n${artifact('Bakery', file('src/prices.js', `${lines}\n// end`), ...work)}\nEnjoy.`
  const [first, rest] = answer.split(/(?=\/\/ end)/)

  await expect(box.button('Mode: Ask first')).toBeVisible()
  machine.write('part-1', first)
  await expect(box.tab('Workbench')).toHaveAttribute('aria-selected', 'true')
  await expect(code.getByText('price119')).toBeInViewport()
  await expect(actions('Bakery')).toHaveText([/Write src\/prices\.js\s+streaming/])
  expect(readdirSync(machine.folder)).toEqual(['index.html'])
  await box.shot('streaming')

  machine.write('part-2', `${rest}\n`)
  await expect(actions('Bakery')).toHaveText([/needs you/, /waiting/, /waiting/, /waiting/, /waiting/])
  await expect(box.transcript).toContainText(/I will build it\..*Bakery.*Enjoy\./s)
  await expect(box.transcript).not.toContainText('boltA')
  await tree.getByRole('treeitem', { name: /index\.html/ }).click()
  await box.tab('Diff').click()
  await expect(panel.getByRole('group', { name: 'Diff' })).toContainText(/eight.*seven/s)
  await auditInFull(box, 'approval')
  await box.approval.getByRole('button', { name: /^Always allow/ }).click()
  await expect(actions('Bakery').nth(3)).toContainText('needs you')

  await box.page.getByRole('button', { name: /^Inbox/ }).click()
  await box.button('Allow').click()
  await box.sidebar.getByRole('button', { name: /Echo/ }).first().click()
  await expect(terminal).toContainText('Name?')
  await terminal.click()
  await box.page.keyboard.type('rye\n')
  await expect(box.approval).toContainText('node server.mjs')
  await box.button('Allow').click()
  await expect(actions('Bakery')).toHaveText([/done/, /done/, /done/, /done/, /Start node server\.mjs\s+running/])
  const preview = previewIn(box)
  await preview.shows('h1', 'Corner bakery')
  await expect(terminal).toContainText('Serving on')
  expect([read('index.html'), read('runs.txt')]).toEqual([`${PAGE}\n`, 'rye\n'])
  await auditInFull(box, 'preview')

  const readParser = async () => (await fetch('/api/adapters/own/ui-parser.js')).text()
  expect(await box.page.evaluate(readParser)).toContain('parseStdoutLine')
  expect(await preview.evaluate(reachable)).toEqual([])
  const address = panel.getByRole('textbox', { name: 'Preview address' })
  const url = await address.inputValue()
  await address.fill('shop.invalid:80')
  await address.press('Enter')
  await expect(panel.getByRole('alert')).toContainText('Only this machine')
  await preview.evaluate(() => location.assign('http://shop.invalid/'))
  await expect(panel).toContainText('Not on this machine: http://shop.invalid/')
  expect(await preview.evaluate(() => location.href)).toBe(url)

  machine.write('part-3', `${artifact('Slow', shell('echo begun >> runs.txt; sleep 600'), file('late.txt', 'late'))}\n`)
  await box.button('Allow').click()
  await expect.poll(() => read('runs.txt')).toBe('rye\nbegun\n')
  await box.kill()
  await expect
    .poll(() =>
      fetch(url).then(
        () => 'up',
        () => 'down',
      ),
    )
    .toBe('down')

  box = await machine.launch()
  ;({ actions } = parts(box))
  await expect(actions('Slow')).toHaveText([/outcome unknown/, /not run/])
  await expect(actions('Bakery')).toHaveText([/done/, /done/, /done/, /done/, /no longer running/])
  await expect(box.tab('Workbench').and(box.page.locator('[aria-selected=true]'))).toHaveCount(0)
  await box.shot('reopened')
  await box.quit()
  expect([read('runs.txt'), existsSync(join(machine.folder, 'late.txt'))]).toEqual(['rye\nbegun\n', false])
})

test('an escape is refused, a cut stream leaves the old file, and a failure goes back in one click', {
  tag: '@full',
}, async ({ machine }) => {
  const agent = { command: [process.execPath, STREAMING_AGENT, `recite=${join(machine.home, 'answer')}`] }
  machine.settings({ agents: { model: { ...agent, protocol: 'acp', artifacts: true } } })
  // The agent starts with the app, and a sandbox sees no new file at the top of the home folder.
  machine.write('answer', '')
  machine.write('storefront/notes.txt', 'whole\n')
  machine.write('storefront/.git/config', '')
  symlinkSync('..', join(machine.folder, 'up'))
  const box = await machine.launch(machine.folder, '--agent', 'model', '--mode', 'auto')
  const { actions, code, panel } = parts(box)
  let turns = 0
  async function hear(answer, send = () => box.send('Go on')) {
    machine.write('answer', answer)
    await send()
    await expect.poll(async () => (await items()).filter(({ kind }) => kind === 'turn').length).toBe(++turns)
  }
  const [{ id: session }] = await box.sessions()
  const items = async () => (await box.call('itemPage', { session, parent: null, anchor: 'end' })).rows

  // test/main/artifacts/files.test.ts has the other ways out.
  await hear(artifact('Escape', file('up/escaped', 'out'), shell('touch escaped')))
  await expect(actions('Escape')).toHaveText([/failed/, /not run/])
  await expect(box.transcript).toContainText('up/escaped leads')
  expect(existsSync(join(machine.home, 'escaped'))).toBe(false)
  expect(readdirSync(machine.folder)).toEqual(['.git', 'notes.txt', 'up'])

  await hear(`I will **rewrite** the notes.\n\n${cutInFile('notes.txt', 'half of the')}`)
  await expect(actions('Cut short')).toHaveText([/failed/])
  await expect(code).toContainText('half of the')
  expect(readFileSync(join(machine.folder, 'notes.txt'), 'utf8')).toBe('whole\n')

  await hear(artifact('Quiet', start('cat')))
  await box.tab('Preview').click()
  await expect(panel).toContainText('Nothing listens yet')
  await box.tab('Workbench').click()
  await box.button('Stop cat').click()
  await expect(actions('Quiet')).toHaveText([/no longer running/])

  await hear(artifact('Check', shell(String.raw`printf '\033[31mno such %s\033[0m\n' module; exit 2`), file('b', 'b')))
  await expect(actions('Check')).toHaveText([/failed · exit 2/, /not run/])
  await auditInFull(box, 'failure')
  await box.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 600))
  await box.button('Show the workbench').click()
  await expect(code).toBeVisible()
  await box.shot('narrow')
  await hear('Sorry.', () => box.button('Send to the model').last().click())
  expect((await items()).findLast(({ kind }) => kind === 'user').text).toMatch(/exit 2.*```\nno such module\n```/s)
})
