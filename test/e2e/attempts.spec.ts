import { existsSync } from 'node:fs'
import { codexEnv } from '../support/codex-env.ts'
import { initRepository } from '../support/git.ts'
import { createGate } from '../support/model-server/script.ts'
import { auditBothSizes, auditInFull } from './support/audit.ts'
import { bash, expect, test, tool } from './support/machine.ts'

const PRICES = 'export function priced(lines) {\n  for (const line of lines) line.price = price(line)\n}\n'
const isCodex = ({ tools }) => tools.includes('exec_command')
const run = (request, line) => (isCodex(request) ? tool('exec_command', { cmd: line }) : bash(line))

test('two agents attempt a task, one is kept, and the other reviews it', async ({ machine }) => {
  const { PATH: _, ...env } = codexEnv(machine.home, machine.model.url)
  machine.settings({ sandbox: 'never', agents: { codex_local: { env } } })
  const repo = initRepository(machine.folder, machine.home)
  repo.identify()
  repo.commit({ 'prices.js': PRICES })
  repo.git('config', 'signalbox.verify', 'grep batched prices.js')
  const { gate, release } = createGate()
  const findings = [
    { path: 'prices.js', line: 2, text: 'An empty cart asks for nothing.' },
    { path: 'cart.js', line: 7, text: 'This caller must wait.' },
    { path: 'prices.js', line: null, text: 'It has no test.' },
  ]
  machine.script({
    default: [
      (request) =>
        run(
          request,
          isCodex(request) ? 'echo "const TTL = 300" > cache.js' : "sed -i 's/for.*/return batched(lines)/' prices.js",
        ),
      (request) => (isCodex(request) ? { text: 'Added a cache.', gate } : { text: 'Prices now come in one request.' }),
    ],
    why: [{ text: 'Because it is faster.' }],
    review: [{ text: JSON.stringify({ summary: 'Sound, but for the edges.', findings }) }],
  })
  const box = await machine.launch()
  const { page } = box
  const [first, second] = ['Attempt 1: Claude Code', 'Attempt 2: Codex'].map((name) =>
    page.getByRole('region', { name }),
  )
  const press = (place, name) => place.getByRole('button', { name, exact: true }).press('Enter')
  const heard = (text) =>
    expect.poll(() => machine.model.requests.filter(({ prompts }) => prompts.at(-1).includes(text)).length)

  await test.step('they start from the keyboard', async () => {
    await page.getByLabel('Folder', { exact: true }).fill(machine.folder)
    await box.choose('Mode', 'Auto')
    await expect(box.button('Add an attempt')).toBeVisible()
    await expect(page.locator('.agent', { hasText: 'Codex' })).toContainText(/\d+\.\d+/)
    await box.composer.fill('Speed up checkout')
    await page.keyboard.press('ControlOrMeta+Shift+A')
    await expect(page.getByRole('group', { name: 'Attempt 2' })).toContainText('Codex')
    await auditInFull(box, 'start')
    await box.composer.press('Enter')
  })

  await test.step('they are compared', async () => {
    await expect(first).toContainText(
      /Passed.*\+1 −1.*1 file · .* s · \$0\.\d+.*Prices now come in one request.*batched\(lines\)/s,
    )
    await expect(second).toContainText(/Working.*const TTL/s)
    await expect(second.getByRole('button', { name: 'Stop' })).toBeVisible()
    await expect(box.sidebar.locator('.session-row')).toHaveText([/^Speed up checkout2 attempts · 1 done/])
    release()
    await expect(second).toContainText(/Check failed.*\d+ tokens.*Added a cache/s)
    await auditBothSizes(box, 'compare')
    await press(second, 'Send the failures')
    await heard('`grep batched prices.js` fails').toBeGreaterThan(0)
    await page.getByRole('textbox', { name: 'Message to all' }).fill('Why? [[why]]')
    await page.keyboard.press('Enter')
    for (const column of [first, second]) await expect(column).toContainText('Because it is faster.')
  })

  await test.step('one is kept, which can be undone', async () => {
    const worktrees = () => repo.git('worktree', 'list').trim().split('\n').length
    await press(first, 'Keep this one')
    await expect(page.getByText('1 other attempt discarded.')).toBeVisible()
    await expect.poll(worktrees).toBe(2)
    await press(page, 'Undo')
    await expect(second).toContainText('const TTL')
    await press(first, 'Keep this one')
    await expect.poll(worktrees).toBe(2)
    expect([repo.read('prices.js'), existsSync(`${machine.folder}/cache.js`)]).toEqual([PRICES, false])
  })

  await test.step('a second opinion becomes comments', async () => {
    const [kept] = await machine
      .cli('sessions', '--json')
      .then((listed) => listed.json().filter(({ agent }) => agent === 'claude_local'))
    await box.call('renameSession', { session: kept.id, title: 'Speed up [[review]]' })
    await press(page, 'Ask for a review')
    await expect(page.getByRole('combobox', { name: 'Reviewer' })).toHaveValue('codex_local')
    await press(page, 'Ask')
    const finding = (place) => page.getByRole('article', { name: `Review by Codex of ${place}`, exact: true })
    await expect(page.getByText('Codex made 3 findings')).toBeVisible()
    await expect(page.getByRole('group', { name: 'prices.js' })).toContainText(
      /no test.*export.*batched.*An empty cart.*}/s,
    )
    await auditInFull(box, 'review')
    await press(finding('prices.js'), 'Dismiss')
    await press(finding('prices.js:2'), 'Add to comments')
    await press(finding('cart.js:7'), 'Add to comments')
    await expect(page.getByRole('article', { name: /^Review by/ })).toHaveCount(0)
    await press(page, 'Send 2 comments')
    await expect(box.transcript).toContainText(
      /cart\.js:7\s+This caller must wait\.\s+prices\.js:2\s+> +return batched\(lines\)\s+An empty cart/,
    )
  })
})

test('a script’s attempts are checked after it has left, and their requests are answered in the columns', {
  tag: '@full',
}, async ({ machine }) => {
  const repo = initRepository(machine.folder, machine.home)
  repo.identify()
  repo.commit({ 'prices.js': PRICES })
  repo.git('config', 'signalbox.verify', 'sh prices.js')
  machine.script({ default: [{ text: 'Nothing to do.' }] })
  const agents = Array(3).fill(['--agent', 'claude']).flat()
  const started = await machine.cli('start', ...agents, '--prompt', 'Look at the prices', '--wait', '--json')
  expect(started.json().map(({ outcome }) => outcome)).toEqual(Array(3).fill('completed'))

  const box = await machine.launch()
  await box.sidebar.getByRole('button', { name: /3 attempts · needs you/ }).click()
  const columns = box.page.getByRole('region', { name: /^Attempt \d/ })
  await expect(columns).toContainText(Array(3).fill(/Needs you.*Nothing to do.*sh prices\.js/s))
  await auditBothSizes(box, 'requests')
  await columns.nth(0).getByRole('button', { name: 'Allow', exact: true }).click()
  await columns.nth(1).getByRole('button', { name: 'Deny', exact: true }).click()
  await expect(columns).toContainText([/Check failed/, /Not checked.*You denied it/s, /Needs you/])
  await box.button('Discard all').click()
  await expect(box.page.getByText('The attempts were discarded')).toBeVisible()
  await box.button('Undo').click()
  await expect(columns).toHaveCount(3)
})
