import { chmodSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { initRepository } from '../support/git.ts'
import { auditInFull } from './support/audit.ts'
import { bash, expect, test } from './support/machine.ts'

test('changes are reviewed, commented on, rewound, restored and committed', async ({ machine }) => {
  const repo = initRepository(machine.folder, machine.home)
  repo.commit({ 'src/total.ts': 'const rate = 1\nconst net = 2\n', 'notes.txt': 'one\n', '.gitignore': '*.log\n' })
  repo.write({ 'notes.txt': 'stashed\n' })
  repo.git('stash', '--quiet')
  repo.write({ 'notes.txt': 'staged\n' })
  repo.git('add', 'notes.txt')
  repo.git('config', 'user.name', 'Ada')
  repo.git('config', 'user.email', 'ada@example.com')
  const own = repo.own()
  machine.script({
    fix: [
      bash("sed -i 's/net = 2/net = 3/' src/total.ts; echo test > cart.test.ts; echo x > run.log"),
      { text: 'Fixed.' },
    ],
    more: [bash('echo more > more.txt'), { text: 'Added.' }],
    ask: [{ text: 'Noted.' }],
  })
  const lastPrompts = () => machine.model.requests.findLast(({ tools }) => tools.length > 0).prompts.join('\n')
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', '[[fix]] Fix the total')
  const { page } = box
  const files = page.getByRole('group', { name: 'Changed files' }).getByRole('group')
  const dialog = page.getByRole('dialog')
  const confirm = (name) => dialog.getByRole('button', { name, exact: true }).click()
  await expect(box.turns).toHaveCount(1)
  await expect(files).toHaveText([/cart\.test\.ts.*new.*\+1 −0/, /src\/total\.ts.*\+1 −1/])

  const header = page.locator('.session-header')
  await expect(header).toContainText('main')

  await box.button('Add a comment on src/total.ts:2').press('Enter')
  await expect(page.getByRole('textbox', { name: 'Comment on src/total.ts:2' })).toBeFocused()
  await page.keyboard.insertText('[[more]] Why three?')
  await auditInFull(box, 'review')
  await box.button('Send 1 comment').click()
  await expect(box.turns).toHaveCount(2)
  expect(lastPrompts()).toContain('src/total.ts:2\n> const net = 3\n[[more]] Why three?')
  await expect(files).toHaveCount(3)
  await box.choose('Show', 'Last turn')
  await expect(files).toHaveText([/more\.txt/])
  await box.choose('Show', 'Whole session')

  const work = () => ['src/total.ts', 'cart.test.ts', 'more.txt', 'run.log', 'notes.txt'].map((path) => repo.read(path))
  const done = work()
  await box.button('Rewind to before this message').first().click()
  await dialog.getByRole('radio', { name: 'Files' }).check()
  await expect(dialog).toContainText(/3 files.*still remembers the later turns/)
  await auditInFull(box, 'rewind')
  await confirm('Rewind')
  await expect(box.composer).toHaveValue('[[fix]] Fix the total')
  await expect(box.transcript).toContainText('Rewound 3 files to before “[[fix]] Fix the total”.')
  expect(work()).toEqual(['const rate = 1\nconst net = 2\n', null, null, 'x\n', 'staged\n'])
  await expect(files).toHaveCount(0)
  expect(repo.own()).toEqual(own)
  await expect(page.locator('.rewound')).toHaveCount(0)
  repo.git('branch', '--move', 'fix-rounding')
  await box.send('[[ask]] What now?')
  await expect(box.turns).toHaveCount(3)
  await expect(header).toContainText('fix-rounding')
  repo.git('branch', '--move', 'main')
  expect(lastPrompts()).toMatch(/put these files back .*cart\.test\.ts, more\.txt, src\/total\.ts/)

  await box.button('Undo…').click()
  await confirm('Undo')
  await expect(files).toHaveCount(3)
  expect(work()).toEqual(done)
  await box.button('Revert more.txt').click()
  await auditInFull(box, 'revert')
  await confirm('Revert')
  await expect(files).toHaveCount(2)
  expect(repo.read('more.txt')).toBe(null)
  expect(repo.own()).toEqual(own)
  await auditInFull(box, 'panel')
  const [attach, sendBeside] = [page.locator('.composer > .row button').first(), box.button('Send')]
  const drop = (await sendBeside.boundingBox()).y - (await attach.boundingBox()).y
  expect(drop, 'beside the review, the composer’s controls keep to one row').toBeLessThan(10)

  await page.setViewportSize({ width: 900, height: 600 })
  await box.button('Show the changes, 2 files').click()
  const [composer, send] = [await page.locator('.composer').boundingBox(), await box.button('Send').boundingBox()]
  expect(send.x + send.width).toBeLessThan(composer.x + composer.width)
  await box.button('Commit 2 files…').click()
  await expect(page.getByRole('textbox', { name: 'Commit summary' })).toHaveValue(/Fix the total\n.*- src\/total\.ts$/s)
  await expect(dialog.getByRole('checkbox', { name: 'notes.txt' })).not.toBeChecked()
  await page.getByRole('textbox', { name: 'Commit summary' }).fill('Fix the total')
  await dialog.getByRole('checkbox', { name: 'cart.test.ts' }).uncheck()
  await auditInFull(box, 'commit')
  await page.getByRole('textbox', { name: 'Commit summary' }).press('ControlOrMeta+Enter')
  await expect.poll(() => repo.git('show', '--name-only', '--format=%s')).toBe('Fix the total\n\nsrc/total.ts\n')
  await box.button('Commit 1 file…').click()
  await expect(dialog.getByRole('group', { name: 'Already committed' })).toContainText('src/total.ts')
  await expect(dialog.getByRole('button', { name: 'Commit' })).toBeDisabled()
  await dialog.getByRole('checkbox', { name: 'cart.test.ts' }).check()
  await page.getByRole('textbox', { name: 'Commit summary' }).fill('Test it')
  await confirm('Commit')
  await expect(page.getByText('All of this is committed')).toBeVisible()
  expect(repo.git('show', '--name-only', '--format=%s')).toBe('Test it\n\ncart.test.ts\n')
  expect(repo.git('status', '--porcelain')).toBe('M  notes.txt\n')
})

test('a review is done by keyboard, from the first file to the commit', { tag: '@full' }, async ({ machine }) => {
  const repo = initRepository(machine.folder, machine.home)
  repo.identify()
  const prices = Array.from({ length: 90 }, (_, line) => `export const price${line + 1} = ${line + 1}\n`).join('')
  repo.commit({ 'CHANGELOG.md': '# Changes\n', 'src/cart/prices.ts': prices })
  const edits = [
    "echo '- Round once.' >> CHANGELOG.md",
    "sed -i 's/= 12$/= round(12)/; s/= 80$/= round(80)/' src/cart/prices.ts",
    'mkdir test; seq 400 > test/long.txt; echo last > test/z.txt',
  ]
  machine.script({ default: [bash(edits.join('; ')), { text: 'Rounded.' }] })
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Please round the prices once')
  const { page } = box
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key)
  }
  const file = (path) => page.getByRole('group', { name: path, exact: true })
  const name = (path) => file(path).getByRole('button').first()
  const bar = page.locator('.review-bar')
  await page.setViewportSize({ width: 1520, height: 900 })
  await expect(box.turns).toHaveCount(1)
  await expect(bar).toContainText('0 of 4 viewed')
  await expect(box.sidebar).toContainText('to review')

  await press('ControlOrMeta+Shift+G')
  await expect(page.getByRole('group', { name: 'Changed files' })).toBeFocused()
  await press('ControlOrMeta+Shift+K')
  await expect(name('src/cart/prices.ts')).toBeFocused()
  await expect(name('CHANGELOG.md')).toHaveAttribute('aria-expanded', 'false')
  await expect(file('src/cart/prices.ts').locator('mark').first()).toHaveText('round(')
  await press('ArrowDown')
  await expect(box.button('8 more lines')).toBeFocused()
  await press('Enter', 'ArrowDown', 'Enter')
  await page.keyboard.insertText('Round this one too.')
  await auditInFull(box, 'keyboard')
  await press('Escape')
  await expect(box.button('Add a comment on src/cart/prices.ts:1')).toBeFocused()
  await box.button('Revert the change at src/cart/prices.ts:80').press('Enter')
  await page.getByRole('dialog').getByRole('button', { name: 'Revert' }).press('Enter')
  await expect(name('src/cart/prices.ts').locator('..')).toContainText('+1 −1')
  expect(repo.read('src/cart/prices.ts')).toBe(prices.replace('= 12\n', '= round(12)\n'))

  await press('ControlOrMeta+J', 'ControlOrMeta+J')
  await expect(name('test/z.txt')).toBeFocused()
  await expect(file('test/z.txt').getByText('last')).toBeInViewport()
  await press('ControlOrMeta+Shift+J')
  await expect(name('test/long.txt')).toBeFocused()
  expect(await file('test/long.txt').locator('.diff-line').count()).toBeLessThan(400)
  // A file that comes in above moves nothing, and one that folds from its middle leaves the reader at its name.
  const middle = file('test/long.txt').getByText('220', { exact: true }).first()
  await page.mouse.move(1300, 400)
  await page.mouse.wheel(0, 4000)
  await expect(middle).toBeInViewport()
  repo.write({ 'A.txt': 'first\n' })
  await expect(bar).toContainText('1 of 5 viewed')
  await expect(middle).toBeInViewport()
  await name('test/long.txt').click()
  await expect(name('test/long.txt')).toBeInViewport()

  await box.button('Widen the side panel').press('Enter')
  await box.button('Show side by side').press('Enter')
  await page.getByRole('tree', { name: 'Tree of changed files' }).focus()
  await press('Home', 'ArrowDown', 'Enter')
  await expect(file('CHANGELOG.md').getByText('Round once.')).toBeInViewport()
  await auditInFull(box, 'wide')

  await page.reload()
  await expect(bar).toContainText('1 of 5 viewed')
  await expect(box.button('Send 1 comment')).toBeVisible()
  repo.write({ 'CHANGELOG.md': '# Changes\n- Round twice.\n' })
  await expect(bar).toContainText('0 of 5 viewed')
  await expect(file('CHANGELOG.md')).toContainText('Round twice.')
  await page.setViewportSize({ width: 900, height: 600 })
  await box.button('Show the changes, 5 files').press('Enter')
  await expect(file('CHANGELOG.md')).toContainText('Round twice.')
  await auditInFull(box, 'small')
  await press('ControlOrMeta+Shift+O')
  await expect(page.getByRole('textbox', { name: 'Commit summary' })).toBeFocused()
  await press('ControlOrMeta+Enter')
  await expect(page.getByText('All of this is committed')).toBeVisible()
  expect(repo.git('log', '-1', '--format=%s')).toBe('Round the prices once\n')
  await expect(box.sidebar).not.toContainText('to review')
})

test('the panel gives way in a narrow window, and a refused commit is explained in its dialog', {
  tag: '@full',
}, async ({ machine }) => {
  const repo = initRepository(machine.folder, machine.home)
  repo.git('config', 'user.name', 'Ada')
  repo.git('config', 'user.email', 'ada@example.com')
  const hook = join(machine.folder, '.git/hooks/pre-commit')
  machine.write('storefront/.git/hooks/pre-commit', '#!/bin/sh\necho "a.txt:1 too short"\necho "1 problem"\nexit 1\n')
  chmodSync(hook, 0o755)
  machine.script({ default: [bash('echo a > a.txt'), { text: 'Written.' }] })
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Write')
  const { page } = box
  const strip = box.button('Show the changes, 1 file')
  const narrow = () => page.setViewportSize({ width: 900, height: 600 })
  const widen = () => page.setViewportSize({ width: 1400, height: 800 })
  await expect(box.button('Commit 1 file…')).toBeVisible()
  await narrow()
  await expect(strip).toBeVisible()
  await widen()
  await expect(box.sidebar).toContainText('to review')
  await page.getByRole('checkbox', { name: 'Viewed a.txt' }).check()
  await expect(box.sidebar).not.toContainText('to review')
  await box.button('Hide the side panel').click()
  for (const resize of [narrow, widen, narrow]) {
    await resize()
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))))
    await expect(strip).toBeVisible()
  }

  await strip.click()
  await box.button('Commit 1 file…').click()
  const summary = page.getByRole('textbox', { name: 'Commit summary' })
  await summary.fill('Add a')
  await box.button('Commit').click()
  const refusal = page.getByRole('dialog').getByRole('alert')
  expect(await refusal.innerText()).toContain('a.txt:1 too short\n1 problem')
  await expect(summary).toHaveValue('Add a')
  await auditInFull(box, 'refused')
  rmSync(hook)
  await box.button('Commit').click()
  await expect(page.getByRole('dialog')).toHaveCount(0)
  expect(repo.git('log', '--format=%s')).toBe('Add a\n')
})

test('a folder that is no repository says so, and the session works', { tag: '@full' }, async ({ machine }) => {
  machine.script({ default: [{ text: 'Hello.' }] })
  const box = await machine.launch(machine.folder, '--prompt', 'Hi')
  await expect(box.transcript).toContainText('Hello.')
  await box.button('Show the changes').click()
  await expect(box.page.getByRole('tabpanel', { name: 'Changes' })).toContainText('not a git repository')

  await box.button('Rewind to before this message').click()
  const dialog = box.page.getByRole('dialog')
  await expect(dialog).toContainText(/will forget this message.*The files stay as they are.*not a git repository/)
  await expect(dialog.getByRole('radio')).toHaveCount(0)
  await dialog.getByRole('button', { name: 'Rewind', exact: true }).click()
  await expect(box.transcript).toContainText('The agent no longer remembers “Hi”')
})

test('the files and the conversation are rewound together, across a restart, and that is undone', {
  tag: '@full',
}, async ({ machine }) => {
  const repo = initRepository(machine.folder, machine.home)
  machine.script({ write: [bash('echo b > b.txt'), { text: 'Written.' }], say: [{ text: 'Noted.' }] })
  const heard = () =>
    machine.model.requests
      .findLast(({ tools }) => tools.length > 0)
      .prompts.join()
      .match(/word-\w+/g)
  let box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', '[[say]] word-early')
  const confirm = (name) => box.page.getByRole('dialog').getByRole('button', { name, exact: true }).click()
  const rewound = () => box.page.getByRole('article', { name: 'You' }).filter({ hasText: 'Rewound:' })
  await expect(box.turns).toHaveCount(1)
  await box.send('[[write]] word-late')
  await expect(box.turns).toHaveCount(2)

  await expect(box.button('Rewind to before this message')).toHaveCount(2)
  await box.button('Rewind to before this message').last().click()
  await expect(box.page.getByRole('radio', { name: 'Both' })).toBeChecked()
  await auditInFull(box, 'both')
  await confirm('Rewind')
  await expect(box.composer).toHaveValue('[[write]] word-late')
  await expect(box.transcript).toContainText(/Rewound 1 file.*no longer remembers “\[\[write]] word-late”/)
  expect(repo.read('b.txt')).toBe(null)

  await box.quit()
  box = await machine.launch()
  await box.send('[[say]] word-edited')
  await expect(box.turns).toHaveCount(3)
  expect(heard()).toEqual(['word-early', 'word-edited'])
  await expect(rewound()).toHaveText([/word-late/])
  await auditInFull(box, 'rewound')

  await box.button('Undo…').click()
  await confirm('Undo')
  await expect(box.transcript).toContainText('back in the conversation that it had before')
  expect(repo.read('b.txt')).toBe('b\n')
  await expect(rewound()).toHaveText([/word-edited/])
  await box.send('[[say]] word-last')
  await expect(box.turns).toHaveCount(4)
  expect(heard()).toEqual(['word-early', 'word-late', 'word-last'])
})
