import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { fixturePath, jsonLines, longConversation, user } from '../adapters/openhands/events.ts'
import { claudeRecords } from '../support/claude-records.ts'
import { holdDataFolder } from './support/database.ts'
import { ELECTRON, expect, MAIN, test } from './support/machine.ts'

const TURNS = 5000
const running = []

test.afterEach(() => {
  for (const child of running.splice(0)) child.kill('SIGKILL')
})

/** An import that the test can send signals to. */
function startImport(machine, path) {
  const args = ['--disable-warning=ExperimentalWarning', join(MAIN, 'cli.js'), 'import', path]
  const child = spawn(ELECTRON, args, {
    env: { ...machine.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  running.push(child)
  const command = { child, stderr: '', ended: once(child, 'close') }
  child.stderr.on('data', (chunk) => {
    command.stderr += chunk
  })
  return command
}

/** A number from the database, once there is one. Playwright's own Node may have no SQLite. */
function query(machine, sql) {
  const script = `const [, file, sql] = process.argv
    JSON.stringify(Object.values(new (require('node:sqlite').DatabaseSync)(file, { readOnly: true }).prepare(sql).get())[0])`
  const env = { ...machine.env, ELECTRON_RUN_AS_NODE: '1' }
  const { status, stdout } = spawnSync(ELECTRON, ['-p', script, machine.database, sql], { env, encoding: 'utf8' })
  return status === 0 ? JSON.parse(stdout) : undefined
}

const storedLines = (machine) => query(machine, 'SELECT sum(count) FROM log') ?? 0
const openRuns = (machine) => query(machine, 'SELECT count(*) FROM runs WHERE end IS NULL')

/** Starts a long import, and gives it back in mid-flight. */
async function midImport(machine, path = machine.write('long.jsonl', jsonLines(longConversation(TURNS)))) {
  const before = storedLines(machine)
  const command = startImport(machine, path)
  await expect.poll(() => storedLines(machine), { intervals: [10], timeout: 60_000 }).toBeGreaterThan(before + 1)
  return Object.assign(command, { path })
}

test('import needs no display, and its exit code says how it went', async ({ machine }) => {
  machine.write('storefront/chat.jsonl', `${jsonLines([user('Hi \u001b[31m')])}{"torn`)
  expect(await machine.cli('import', fixturePath('current'))).toMatchObject({
    code: 0,
    stderr: '',
    stdout: expect.stringMatching(/^\w{12} {2}Fix the café cart’s total {2}\(imported, 14 events\)\n$/),
  })
  expect(await machine.cli('import', 'chat.jsonl', 'nope')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Hi \ufffd\[31m.*\n.*name no folder/),
    stderr: expect.stringMatching(/nope: There is no such file.*\n.*chat\.jsonl:2: This record is cut short/),
  })
  expect((await machine.cli('import', '--json', fixturePath('current'))).json()).toMatchObject({
    sessions: [{ status: 'unchanged', known: 14 }],
    findings: [],
  })
  for (const args of [[], [''], ['--bogus', 'a']]) expect((await machine.cli('import', ...args)).code).toBe(2)
  expect((await machine.cli('import', '--json')).json()).toEqual({
    error: expect.stringContaining('No agent has history'),
  })
  expect((await machine.cli('sessions', '--json')).json()).toHaveLength(2)
})

test('import reads the folders that its own environment names, although a host is running', async ({ machine }) => {
  machine.streamingAgent()
  await machine.cli('start', '--agent', 'streaming', '--prompt', 'wait=100000')
  const host = machine.hostPid()
  const { sessionId, user, reply } = claudeRecords(undefined, machine.folder)
  machine.write(`storefront/work/projects/-storefront/${sessionId}.jsonl`, jsonLines([user('At work'), reply('Yes.')]))
  machine.env.CLAUDE_CONFIG_DIR = 'work'
  expect((await machine.cli('import', '--json')).json().sessions).toMatchObject([{ title: 'At work' }])
  expect(machine.hostPid()).toBe(host)
})

test('after Ctrl-C and after a kill, importing again leaves no trace of either', { tag: '@full' }, async ({
  machine,
}) => {
  const first = await midImport(machine)
  // Once from the terminal, and once from the launcher.
  first.child.kill('SIGINT')
  first.child.kill('SIGINT')
  expect(await first.ended).toEqual([1, null])
  expect(first.stderr).toContain('was stopped')
  expect(openRuns(machine)).toBe(0)

  const second = await midImport(machine, first.path)
  await machine.endHost('SIGKILL')
  expect(await second.ended).toEqual([1, null])
  expect(openRuns(machine)).toBe(1)

  const [{ id, status, added, known }] = (await machine.cli('import', '--json', first.path)).json().sessions
  expect([status, added + known]).toEqual(['updated', TURNS * 4])
  const { items } = (await machine.cli('export', id, '--json')).json()
  const expected = Array.from({ length: TURNS }, (_, turn) => `Task ${turn},done,Done ${turn},completed`)
  expect(items.map((item) => item.outcome ?? item.state ?? item.text).join()).toBe(expected.join())
})

test('while a command imports, another import and the app join its host', { tag: '@full' }, async ({ machine }) => {
  const first = await midImport(machine)
  first.child.kill('SIGSTOP')
  const host = machine.hostPid()
  const second = startImport(machine, fixturePath('older'))
  const box = await machine.launch()
  await expect(box.sidebar).toContainText('Task 0')
  expect(await second.ended).toEqual([0, null])
  await expect(box.sidebar).toContainText('Add a changelog')

  first.child.kill('SIGCONT')
  expect(await first.ended).toEqual([0, null])
  expect(machine.hostPid()).toBe(host)
})

test('while a process that takes no clients has the data, an import and the app wait for it', { tag: '@full' }, async ({
  machine,
}) => {
  const release = await holdDataFolder(machine)
  const [patient, impatient] = [
    startImport(machine, fixturePath('older')),
    startImport(machine, fixturePath('current')),
  ]
  const box = await machine.launch()
  await expect(box.page.getByText('Another Signalbox process is using your data')).toBeVisible()
  for (const command of [patient, impatient]) await expect.poll(() => command.stderr).toContain('Waiting')
  impatient.child.kill('SIGINT')
  expect(await impatient.ended).toEqual([1, null])

  await release()
  expect(await patient.ended).toEqual([0, null])
  await expect(box.sidebar).toContainText('Add a changelog')
  await expect(box.sidebar).not.toContainText('café')
})

test('the app’s import stops when its command is interrupted, and when the app quits', { tag: '@full' }, async ({
  machine,
}) => {
  const box = await machine.launch()
  await expect(box.button('Start session')).toBeVisible()
  const first = await midImport(machine)
  first.child.kill('SIGINT')
  expect(await first.ended).toEqual([1, null])
  await expect.poll(() => openRuns(machine)).toBe(0)
  expect(storedLines(machine)).toBeLessThan(TURNS * 4)

  const second = await midImport(machine, first.path)
  await box.quit()
  expect(await second.ended).toEqual([1, null])
  expect(second.stderr).toContain('was stopped')
  expect(openRuns(machine)).toBe(0)
})

test('a running app takes the import, and old and new kinds reach the same cards', { tag: '@full' }, async ({
  machine,
}) => {
  const box = await machine.launch()
  await expect(box.button('Start session')).toBeVisible()
  expect(await machine.cli('import', fixturePath('current'), fixturePath('older'))).toMatchObject({
    code: 0,
    stderr: '',
  })

  async function card(title, visualizer) {
    const step = box.step(title)
    if ((await step.getAttribute('aria-expanded')) === 'false') await step.click()
    return box.transcript
      .locator('.step', { has: box.page.getByRole('button', { name: title }) })
      .locator(`[data-visualizer="${visualizer}"]`)
  }

  await box.sidebar.getByText('Fix the café cart’s total').click()
  await expect(box.transcript).toContainText('I will run the tests first.')
  await expect(box.turns).toHaveText(['22 s · 1 file edited'])
  await expect(await card(/Ran npm test.*exit 1/, 'terminal')).toContainText('expected 900, got 300')
  await expect(await card(/Searched for function total/, 'search')).toContainText('cart.js')
  await expect(await card(/Edited src\/cart\.js/, 'file-editor')).toContainText('item.count')
  await box.shot('current-top')
  await expect(await card(/Delegated Review callers/, 'task')).toContainText('No caller multiplies by itself.')
  await expect(await card(/Used close_ticket/, 'mcp')).toContainText('CART-7 is closed.')
  await box.turns.scrollIntoViewIfNeeded()
  await box.shot('current')

  await box.sidebar.getByText('Add a changelog').click()
  await expect(await card(/Ran git log/, 'terminal')).toContainText('4f2a9c1 Count each item')
  await expect(await card(/Wrote CHANGELOG\.md/, 'file-editor')).toContainText('Totals are right.')
  await expect(await card(/Ran npm run watch.*timed out/, 'terminal')).toContainText('Watching for changes')
  await box.shot('older')
})
