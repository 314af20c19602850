import { IS_FULL } from '../support/full.ts'
import { initRepository } from '../support/git.ts'
import { createGate } from '../support/model-server/script.ts'
import { auditBothSizes, auditInFull } from './support/audit.ts'
import { bash, expect, test } from './support/machine.ts'

const DONE = { text: 'Done.' }

function makeRepository(machine, files) {
  const repo = initRepository(machine.folder, machine.home)
  repo.commit({ 'src/total.js': 'const rate = 0\n', '.gitignore': '.env\nready\n', ...files })
  repo.git('config', 'user.name', 'Ada')
  repo.git('config', 'user.email', 'ada@example.com')
  return repo
}

const SPECS = {
  'specs/gift.md':
    '# Gift cards\n\n[[gift]] Take them off the total, which `src/total.js` works out.\n\n- Do they expire?\n',
  'specs/receipt.md':
    '---\nverify: test -f src/gift.js\n---\n# Receipt\n\n[[receipt]] List the gift cards in `src/receipt.js`.\n',
  'specs/tax.md': '# Tax by region\n\n[[tax]] Look up the rate of the region in `src/total.js`.\n',
}
const PLANNED_RECEIPT = SPECS['specs/receipt.md'].replace('\n---', '\ndependsOn: [gift]\n---')

const press = (place, name) => place.getByRole('button', { name, exact: true }).press('Enter')

test('specs are checked and planned', { tag: '@full' }, async ({ machine }) => {
  const repo = makeRepository(machine, { ...SPECS, 'specs/tax.md': '---\ndependsOn: regions\n---\n# Tax by region\n' })
  const box = await machine.launch()
  const { page } = box
  const field = (name) => page.getByLabel(name, { exact: true })

  await test.step('problems are named with their file', async () => {
    await box.openWorkstreams()
    await press(page, 'Try the demo')
    await expect(box.button('Run 4 specs')).toBeEnabled()
    await field('Repository').fill('~')
    await expect(page.getByText(/not.* a git repository/)).toBeVisible()
    await field('Repository').fill('~/storefront')
    await expect(page.getByRole('list', { name: 'Problems' })).toContainText('tax.md It depends on “regions”')
    await expect(box.button('Run 3 specs')).toBeDisabled()
    await auditInFull(box, 'problems')
    repo.write(SPECS)
    await press(page, 'Read again')
    await expect(box.button('Run 3 specs')).toBeEnabled()
  })

  await test.step('a plan is proposed, changed and accepted', async () => {
    await page.getByRole('combobox', { name: 'Agent' }).selectOption('demo')
    await press(page, 'Find open points')
    await expect(page.getByRole('list', { name: 'Open points' })).toHaveText('Do they expire?')
    await press(page, 'Propose a plan')
    const plan = page.getByRole('region', { name: 'Proposed plan' })
    await expect(plan).toContainText('Overlap: Gift cards and Tax by region. Both name src/total.js.')
    await press(plan, 'Gift cards: Independent')
    await page.getByRole('menuitemcheckbox', { name: 'After Receipt' }).press('Enter')
    await expect(plan).toContainText('form a cycle')
    await expect(box.button('Accept')).toBeDisabled()
    await page.keyboard.press('Enter')
    await page.keyboard.press('Escape')
    await press(plan, 'Start Tax by region earlier')
    await auditBothSizes(box, 'plan')
    await press(plan, 'Accept')
    await expect(page.getByRole('region', { name: 'Specs' }).getByRole('heading', { level: 3 })).toHaveText([
      'Gift cards',
      'Tax by region',
      'Receipt',
    ])
    expect(repo.read('specs/receipt.md')).toBe(PLANNED_RECEIPT)
  })
})

test('specs are run, reviewed and merged from the board', async ({ machine }) => {
  const repo = makeRepository(machine, { ...SPECS, 'specs/receipt.md': PLANNED_RECEIPT })
  repo.write({ '.env': 'RATE=8\n' })
  // A dozen sandboxes take long to start, and test/main/sandbox/unattended.test.ts has a confined workstream.
  if (!IS_FULL) machine.settings({ sandbox: 'never' })
  const slow = createGate()
  machine.script({
    gift: [bash('echo "const rate = -1" > src/total.js; echo gift > src/gift.js'), DONE],
    receipt: [bash('cat .env ready src/gift.js > src/receipt.js'), DONE],
    tax: [
      ({ prompts }) =>
        prompts.join().includes('These files conflict')
          ? { text: 'The two cannot both hold.' }
          : bash('echo "const rate = 8" > src/total.js'),
      { ...DONE, gate: slow.gate },
    ],
    more: [bash('echo "never expires" >> src/gift.js'), DONE],
  })
  const box = await machine.launch()
  const { page, sidebar } = box
  const field = (name) => page.getByLabel(name, { exact: true })
  const card = (name) => page.getByRole('article', { name })

  await test.step('the run shows its graph, and sees the conflict coming', async () => {
    await box.openWorkstreams()
    await field('Repository').fill('~/storefront')
    await expect(box.button('Run 3 specs')).toBeEnabled()
    await page.getByRole('combobox', { name: 'Mode' }).selectOption('auto')
    await page.getByRole('combobox', { name: 'At once' }).selectOption('2')
    await page.getByRole('checkbox', { name: 'Review each diff' }).check()
    await page.getByRole('textbox', { name: 'Files to copy' }).fill('.env')
    await field('Set-up command').fill('echo set up > ready')
    await field('Set-up command').press('Enter')
    await expect(card('Gift cards')).toContainText(/\+2 −1.*Claude Code · to review.*\d s.*\$0\.\d+/)
    await expect(card('Receipt')).toContainText(/queued.*Depends on Gift cards/)
    await expect(page.locator('.graph .edge')).toHaveCount(1)
    await expect(page.getByText('both change src/total.js. The two would conflict.')).toBeVisible()
    await expect(sidebar.getByRole('button', { name: 'storefront · specs · 0 of 3 merged' })).toBeVisible()
    await auditBothSizes(box, 'board')

    await press(card('Tax by region'), 'Tax by region')
    await expect(page.getByRole('complementary')).toContainText('Gift cards is also changing src/total.js.')
    await auditInFull(box, 'session')
    await press(page, 'All specs')
    await press(card('Tax by region'), 'Stop')
    await expect(card('Tax by region')).toContainText('stopped')
    await expect(card('Tax by region')).toBeFocused()
    slow.release()
    await press(card('Tax by region'), 'Retry')
  })

  await test.step('a diff is sent back, then approved', async () => {
    await page.reload()
    await sidebar.getByRole('button', { name: /^storefront · specs/ }).click()
    await press(card('Gift cards'), 'Review')
    await box.button('Add a comment on src/gift.js:1').press('Enter')
    await page.keyboard.insertText('[[more]] Say when they expire.')
    await auditBothSizes(box, 'review')
    await press(page, 'Send 1 comment')
    await expect(box.transcript).toContainText('Say when they expire.')
    await press(page, 'All specs')
    await expect(card('Gift cards')).toContainText(/\+3 −1.*to review/)
    expect(repo.read('src/gift.js')).toBe(null)
    for (const name of ['Gift cards', 'Tax by region', 'Receipt']) {
      await press(card(name), 'Review')
      await press(page, 'Approve and merge')
      await press(page, 'All specs')
      await expect(card(name)).toContainText(name === 'Tax by region' ? 'blocked' : '· merged')
    }
    expect(repo.read('src/receipt.js')).toBe('RATE=8\nset up\ngift\nnever expires\n')
  })

  await test.step('a conflict waits for the user, and cleanup spares it', async () => {
    await expect(page.locator('.work-problem')).toContainText('Tax by region. It conflicts with main in src/total.js.')
    await press(page, 'Clean up')
    await expect(page.getByText('Removed 2 worktrees.')).toBeVisible()
    await expect(page.getByText('Kept “Tax by region”: It is not merged.')).toBeVisible()
    await auditBothSizes(box, 'waiting')
    await press(page, 'Terminal in the worktree')
    await expect(page.locator('.xterm')).toContainText('/tax')
    await page.keyboard.type('git merge -q -X ours --no-edit main; echo "settled $?"\n')
    await expect(page.locator('.xterm')).toContainText('settled 0')
    await sidebar.getByRole('button', { name: 'storefront · specs · 2 of 3 merged' }).click()
    await press(card('Tax by region'), 'Merge…')
    await page.getByRole('dialog').getByRole('button', { name: 'Merge', exact: true }).click()
    await expect(page.getByRole('main')).toContainText('3 of 3 merged')
    expect(repo.read('src/total.js')).toBe('const rate = 8\n')
    await press(page, 'Clean up')
    await expect.poll(() => repo.git('branch', '--format=%(refname:short)')).toBe('main\n')
  })
})

test('a single session works in a worktree of its own, and merges from its bar', { tag: '@full' }, async ({
  machine,
}) => {
  const repo = makeRepository(machine)
  machine.script({
    fix: [bash('echo "const rate = 1" > src/total.js'), DONE],
    more: [bash('cp src/total.js copy.js'), DONE],
  })
  const box = await machine.launch()
  const { page } = box
  async function merge() {
    await box.button('Merge…').click()
    await box.button('Merge').click()
  }
  const bar = page.getByRole('region', { name: 'Worktree' })
  await page.getByRole('textbox', { name: 'Folder' }).fill('~/storefront')
  await box.choose('Place', 'New worktree')
  await box.choose('Mode', 'Auto')
  await box.send('[[fix]] Fix the rate')
  await expect(bar).toContainText(/From main.*\+1 −1/)
  await expect(box.sidebar.getByRole('heading')).toHaveText('storefront')
  expect(repo.read('src/total.js')).toBe('const rate = 0\n')

  repo.write({ 'src/total.js': 'the user’s\n' })
  await merge()
  await expect(bar).toContainText(/uncommitted.*src\/total\.js|src\/total\.js.*uncommitted/)
  await auditBothSizes(box, 'bar')
  expect(repo.read('src/total.js')).toBe('the user’s\n')
  repo.write({ 'src/total.js': 'const rate = 0\n' })
  await merge()
  await box.button('Clean up').click()
  await expect(bar).toBeHidden()
  expect(repo.read('src/total.js')).toBe('const rate = 1\n')
  expect(repo.git('worktree', 'list').trim().split('\n')).toHaveLength(1)

  await box.send('[[more]] Copy it')
  await box.button('Make the folder again').click()
  await expect(bar).toContainText(/From main.*\+1 −0/)
})

if (process.env.SIGNALBOX_TEST_FULL) {
  test('the demo’s run is answered, killed, carried on, stopped and sent back from the board', async ({ machine }) => {
    test.slow()
    let box = await machine.launch()
    await box.openWorkstreams()
    await auditInFull(box, 'empty')
    await box.button('Try the demo').click()
    await box.button('Propose a plan').click()
    await box.button('Discard').click()
    await expect(box.page.getByText('The proposal is discarded.')).toBeVisible()
    await box.page.getByRole('combobox', { name: 'Mode' }).selectOption('ask')
    await box.page.getByRole('checkbox', { name: 'Review each diff' }).check()
    await box.button('Run 4 specs').click()
    await expect(box.button('Answer')).toHaveCount(3)
    await auditBothSizes(box, 'asking')
    await box.button('Answer').first().click()
    await expect(box.approval).toBeVisible()
    await box.kill()

    box = await machine.launch()
    const cards = (text) => box.page.getByRole('article').filter({ hasText: text })
    await box.openWorkstreams()
    await expect(cards('interrupted')).toHaveCount(3)
    await expect(box.button('Merge…')).toHaveCount(0)
    await auditBothSizes(box, 'interrupted')
    await box.button('Carry on').click()
    await expect(box.button('Answer')).toHaveCount(3)
    await box.button('Stop all').click()
    await expect(cards('· stopped')).toHaveCount(4)
    await box.button('Specs and options').click()
    await box.page.getByRole('combobox', { name: 'Mode' }).selectOption('auto')
    await box.button('Run 4 specs').click()
    await expect(box.button('Review')).toHaveCount(3)

    await box.button('Review').first().click()
    await box.button('Send back…').click()
    await box.page.getByRole('textbox', { name: 'Comment' }).fill('Name it better.')
    await auditInFull(box, 'send-back')
    await box.button('Send back').click()
    await expect(box.page.getByRole('dialog')).toHaveCount(0)
    await expect(box.transcript).toContainText('Name it better.')
    await box.button('All specs').click()
    for (const merged of [1, 2, 3, 4]) {
      await cards('to review').first().getByRole('button', { name: 'Review', exact: true }).click()
      await box.button('Approve and merge').click()
      await box.button('All specs').click()
      await expect(cards('· merged')).toHaveCount(merged)
    }
    await auditBothSizes(box, 'merged')
  })
}
