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

test('the starter’s card shows a command', { tag: '@full' }, async ({ machine }) => {
  await machine.cli('addon', 'new', 'mine')
  await machine.cli('addon', 'install', '--link', 'mine')
  machine.script({ default: [bash('ls nowhere'), { text: 'It is missing.' }] })
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Look')
  const card = box.transcript.locator('.starter-card').first()
  await expect(card).toContainText(/Your own card.*No such file/s)
  await expect(card).toHaveCSS('border-left-width', '3px')
  await box.shot('starter')
})

test('a terminal agent installed from the command line reaches doctor and the running app', { tag: '@full' }, async ({
  machine,
}) => {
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

test('a session becomes a recording, and the test of an addon tells what changed and where it broke', {
  tag: '@full',
}, async ({ machine }) => {
  const addon = (...args) => machine.cli('addon', ...args)
  await addon('new', '../toy', '--kind', 'line-agent')
  await addon('install', '--link', '../toy')
  const [{ id }] = (await machine.cli('start', '--agent', 'toy', '--prompt', 'Hello', '--wait', '--json')).json()
  await machine.cli('export', id, '--format', 'recording', '-o', '../toy/test/mine.jsonl')
  expect((await addon('test', '../toy', '--update', '--json')).json().checks).toMatchObject([
    { name: 'test/mine.jsonl', outcome: 'updated' },
    { name: 'test/sample.jsonl', outcome: 'passed' },
    ...['passed', 'passed', 'passed', 'passed', 'skipped'].map((outcome) => ({ outcome })),
  ])

  const source = readFileSync(join(machine.home, 'toy/parser.js'), 'utf8')
  async function withParser(text, ...args) {
    machine.write('toy/parser.js', text)
    const { code, stdout, stderr } = await addon(...args, '../toy')
    expect(code).toBe(1)
    return stdout + stderr
  }
  const offline = ['test', '--no-agent']
  expect(await withParser(source.replace("'assistant'", "'thinking'"), ...offline)).toMatch(
    /-- kind: assistant\n +\+- kind: thinking/,
  )
  expect(await withParser(source.replace('names.join', 'names.nope'), ...offline)).toMatch(
    /parser.js:1\d:\d+: On the line .* TypeError/,
  )
  expect(await withParser('export const other = 1', 'check')).toMatch(/parser.js:1:1: It exports neither/)
})

test('the test of an addon fails for a card that throws, and an agent that does not ask', { tag: '@full' }, async ({
  machine,
}) => {
  async function testBroken(kind, file, from, to) {
    await machine.cli('addon', 'new', `../${kind}`, '--kind', kind)
    machine.write(`${kind}/${file}`, readFileSync(join(machine.home, kind, file), 'utf8').replace(from, to))
    const tested = await machine.cli('addon', 'test', `../${kind}`, '--json')
    expect(tested.code).toBe(1)
    return tested
      .json()
      .checks.flatMap(({ name, outcome, detail }) => (outcome === 'failed' ? `${name}: ${detail}` : []))
  }
  expect(await testBroken('card', 'index.tsx', 'action.action.command}', 'action.nope.command}')).toEqual([
    expect.stringMatching(/^test\/sample.jsonl: index.tsx:16:\d+: Cannot read/),
  ])
  expect(await testBroken('adapter', 'adapter.mjs', /await session.ask.*/, "{ verdict: 'allow' }")).toEqual([
    'adapter runs a command that is allowed: It did not ask.',
    'adapter leaves a command that is denied: It ran all the same.',
    'adapter changes nothing in plan mode: The command ran.',
    'adapter is interrupted, and goes on: The command ran after Stop.',
  ])
})
