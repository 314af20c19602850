import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { codex } from '../adapters/conformance/profiles.ts'
import { initRepository } from '../support/git.ts'
import { createGate } from '../support/model-server/script.ts'
import { auditBothSizes } from './support/audit.ts'
import { keyboardOf } from './support/keyboard.ts'
import { bash, expect, test, tool } from './support/machine.ts'

const DONE = { text: 'Done.' }
const ANSWER = [
  'Changed **it**.',
  '$$A = \\pi r^2 \\href{https://example.com}{x}$$',
  '```mermaid\nflowchart LR\n  Cart --> Total["Total <img src=x onerror=alert(1)>"]\n  click Cart "https://example.com"\n```',
  '```mermaid\nnot a diagram\n```',
].join('\n\n')

function makeRepository(machine, name, files) {
  mkdirSync(join(machine.home, name), { recursive: true })
  const repository = initRepository(join(machine.home, name), machine.home)
  repository.commit(files)
  repository.identify()
  return repository
}

test('three tasks in two repositories go from the first message to cleaned up, by keyboard alone', async ({
  machine,
}) => {
  const shop = makeRepository(machine, 'storefront', { 'total.js': 'round(line)\n', 'gift.js': 'none\n' })
  const api = makeRepository(machine, 'api', { 'hooks.js': 'once\n' })
  const slow = createGate()
  const settleOrFinish = ({ prompts }) =>
    prompts.join().includes('these files conflict') ? bash('echo "round(sum + tax)" > total.js') : DONE
  machine.settings({
    agents: { codex_local: { env: codex.env(machine.home, machine.model.url) } },
    keys: { board: 'ctrl+shift+l' },
  })
  machine.script({
    total: [bash('echo "round(sum)" > total.js'), settleOrFinish, DONE],
    gift: [{ ...bash('echo cards > gift.js'), text: 'On it now.', gate: slow.gate }, DONE],
    hooks: [codex.shell('echo retried > hooks.js'), DONE],
  })
  const box = await machine.launch()
  const { page, sidebar, composer } = box
  const keys = keyboardOf(box)
  const bar = page.getByRole('region', { name: 'Worktree' })
  const dialog = page.getByRole('dialog')
  const column = (name) => page.getByRole('region', { name, exact: true })
  const heading = page.getByRole('heading', { level: 1 })

  await test.step('each task starts from its first message', async () => {
    await expect(page.getByRole('textbox', { name: 'Folder' })).toBeFocused()
    await keys.type('~/storefront')
    await keys.choose('Place', 'New worktree')
    await keys.reach(composer)
    await keys.type('Fix rounding in the cart total. It is a cent off [[total]]')
    await expect(page.getByRole('textbox', { name: 'Branch' })).toHaveAttribute(
      'placeholder',
      'fix-rounding-cart-total',
    )
    await keys.press('Control+Enter')
    await expect(composer).toHaveValue('')

    await keys.type('Let people pay with gift cards. [[gift]]')
    await keys.choose('Mode', 'Auto')
    await keys.reach(page.getByRole('textbox', { name: 'Branch' }))
    await keys.type('gift/cards')
    await expect(column('Waiting for you')).toContainText('Fix rounding in the cart total')
    await auditBothSizes(box, 'start')
    await keys.press('Enter')
    await expect(bar).toContainText('gift/cards')

    await keys.press('Control+n')
    await expect(box.button('Mode: Auto')).toBeVisible()
    await keys.choose('Project', 'Another folder…')
    await keys.reach(page.getByRole('textbox', { name: 'Folder' }))
    await keys.type('~/api')
    await expect(box.button('Mode: Ask first')).toBeVisible()
    await keys.choose('Agent', 'Codex')
    await keys.choose('Place', 'New worktree')
    await keys.reach(composer)
    await keys.type('Retry the webhooks that fail. Twice will do [[hooks]]')
    await keys.press('Enter')
    await expect(box.approval).toContainText('Run this command in api · retry-webhooks-fail?')
    await keys.press('Control+Shift+Y')
    await expect(bar).toContainText('+1 −1')
  })

  await test.step('the board and the inbox say what each waits for', async () => {
    await keys.press('Control+Shift+L')
    await expect(column('Working')).toContainText('storefront · gift/cards · Claude Code')
    await expect(column('Needs you')).toContainText('echo "round(sum)" > total.js')
    await expect(column('To review')).toContainText('api · retry-webhooks-fail · Codex')
    await auditBothSizes(box, 'board')
    await keys.activate(box.button('Allow'))
    slow.release()
    await expect(column('To review').getByRole('article')).toHaveCount(3)
    await keys.press('Control+i')
    await expect(page.getByRole('list', { name: 'Inbox' })).toContainText('storefront · gift/cards')
    await expect(sidebar.getByRole('button', { name: /gift cards.*to review.*unread.*\+1 −1/ })).toBeVisible()
    await auditBothSizes(box, 'inbox')
  })

  async function finish(isSquash = false) {
    await keys.press('Control+Shift+M')
    await expect(dialog).toContainText('main gets changes to 1 file')
    // A dialog takes the focus a frame after it opens, and a key that is pressed meanwhile can be lost.
    await expect(dialog.getByRole('checkbox')).toBeFocused()
    if (isSquash) {
      await keys.press('Space')
      await expect(dialog.getByRole('checkbox')).toBeChecked()
      await auditBothSizes(box, 'merge')
    }
    await keys.activate(dialog.getByRole('button', { name: /merge/i }))
    await expect(bar).toContainText('Merged into main')
    await keys.press('Control+Shift+M')
    await expect(bar).toBeHidden()
  }

  await test.step('an update’s conflict goes to the agent', async () => {
    shop.commit({ 'total.js': 'round(line + tax)\n' })
    await keys.palette('Fix rounding')
    await expect(bar).toContainText('1 behind main')
    await auditBothSizes(box, 'task')
    await keys.palette('Update from the base')
    await expect(box.approval).toContainText('round(sum + tax)')
    await keys.press('Control+Shift+Y')
    await expect(bar).toContainText('2 ahead of main')
    await finish()
  })

  await test.step('the others are found, merged and cleaned up', async () => {
    await keys.press('Control+e')
    await expect(heading).toHaveText('Retry the webhooks that fail')
    await finish(true)
    await keys.press('Control+e')
    await expect(heading).toContainText('gift cards')
    await finish()
  })

  expect([shop.read('total.js'), shop.read('gift.js'), api.read('hooks.js')]).toEqual([
    'round(sum + tax)\n',
    'cards\n',
    'retried\n',
  ])
  expect(api.git('log', '--format=%s')).toBe('Retry the webhooks that fail\nStart\n')
  for (const { git } of [shop, api]) {
    expect([git('branch', '--format=%(refname:short)'), git('worktree', 'list').match(/\n/g)]).toEqual([
      'main\n',
      ['\n'],
    ])
  }
  await expect(sidebar.getByRole('heading')).toHaveText(['api', 'storefront'])
})

test('a session is forked, pinned, put beside another and discarded, and its project has a page', async ({
  machine,
}) => {
  const shop = makeRepository(machine, 'storefront', { 'total.js': 'one\n' })
  const question = {
    question: 'Which rate?',
    header: 'Rate',
    multiSelect: false,
    options: [
      { label: 'Low', description: '' },
      { label: 'High', description: '' },
    ],
  }
  machine.script({
    first: [bash('echo two > total.js'), { text: ANSWER }],
    ask: [tool('AskUserQuestion', { questions: [question] }), DONE],
  })
  await machine.cli(
    'start',
    '--worktree',
    '--mode',
    'auto',
    '--wait',
    '--prompt',
    'Change the total of the cart. Now [[first]]',
  )
  const box = await machine.launch()
  const { page, sidebar } = box
  const row = (name) => sidebar.getByRole('button', { name })
  const dialog = page.getByRole('dialog')

  await row(/^Change the total.*unread/).click()
  await expect(row(/unread/)).toHaveCount(0)
  await box.transcript.getByRole('article', { name: 'Agent' }).getByRole('button', { name: 'Copy the message' }).click()
  expect(await box.app.evaluate(({ clipboard }) => clipboard.readText())).toBe(ANSWER)
  await expect(box.transcript.locator('.formula math')).toContainText('π')
  const diagram = box.transcript.getByRole('img', { name: /^Diagram: flowchart/ })
  await expect.poll(() => diagram.evaluate((image) => image.naturalWidth)).toBeGreaterThan(0)
  await expect(box.transcript.getByText('This could not be drawn.')).toHaveCount(1)
  await expect(box.transcript.locator('a[href]')).toHaveCount(0)
  await auditBothSizes(box, 'figures')

  await box.button('Fork from here').click()
  await expect(box.transcript).toContainText(/Changed it.*Forked from “Change the total of the cart”/)
  await row(/^Change the total/).click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Pin' }).click()
  await expect(sidebar.getByRole('heading')).toHaveText(['Pinned', 'storefront'])

  await page.keyboard.press('Control+\\')
  const [left, right] = [box.composer.first(), box.composer.last()]
  await expect(box.composer).toHaveCount(2)
  await expect(right).toBeFocused()
  await page.keyboard.press('F6')
  await expect(left).toBeFocused()
  await page.keyboard.insertText('[[ask]]')
  await page.keyboard.press('Enter')
  await expect(box.approval).toContainText('Which rate?')
  await right.click()
  await page.keyboard.press('Control+Shift+D')
  await auditBothSizes(box, 'split')
  await expect(box.approval, 'the keys are for the pane that has the focus').toBeVisible()
  await box.approval.getByRole('radio', { name: 'Low' }).check()
  await page.keyboard.press('Control+Shift+Y')
  await expect(box.transcript.first().getByRole('button', { name: /^Asked/ })).toContainText('Which rate? → Low')

  const opening = box.app.waitForEvent('window')
  await box.button('Actions for Fork: Change the total of the cart').last().click()
  await page.getByRole('menuitem', { name: 'Move to a new window' }).click()
  const other = await opening
  await expect(other.getByRole('heading', { level: 1 })).toHaveText('Fork: Change the total of the cart')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Change the total of the cart')
  await other.close()

  await box.button('Actions for Change the total of the cart').last().click()
  await page.getByRole('menuitem', { name: 'Discard the worktree…' }).click()
  await expect(dialog).toContainText(/lost for good.*Uncommitted changes in 1 file.*total\.js/)
  await auditBothSizes(box, 'discard')
  await dialog.getByRole('button', { name: 'Discard' }).click()
  await expect.poll(() => shop.git('branch', '--format=%(refname:short)')).toBe('main\n')

  await row('storefront').first().click()
  await page.getByLabel('Run command').fill('npm run dev')
  await box.choose('Mode', 'Plan')
  await expect.poll(() => shop.git('config', '--default=', 'signalbox.run')).toBe('npm run dev\n')
  await auditBothSizes(box, 'project')
  await page.getByRole('main').getByRole('button', { name: 'New session' }).click()
  await box.composer.fill('Not sent yet')
  await page.reload()
  await page.keyboard.press('Control+n')
  await sidebar.getByRole('button', { name: 'New session' }).click()
  await expect(box.composer).toHaveValue('Not sent yet')
  await expect(box.button('Mode: Plan')).toBeVisible()
})
