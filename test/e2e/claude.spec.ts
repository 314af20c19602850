import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createGate } from '../support/model-server/index.ts'
import { processesIn } from '../support/processes-in.ts'
import { bash, expect, test, tool } from './support/machine.ts'

const never = new Promise(() => {})
const recalls = (word) => [(request) => ({ text: request.raw.includes(word) ? `I remember ${word}.` : 'I forgot.' })]

test('a new user starts a session, approves, stops, quits and carries on', async ({ machine }) => {
  const { gate, release } = createGate()
  machine.script({
    hello: [
      {
        thinking: 'A greeting is due.',
        text: 'First half, **second** half.\n\n```js\nconst a = 1\n```',
        beforeGate: 'First half,',
        gate,
      },
    ],
    allow: [bash('touch allowed.txt'), { text: 'Made it.' }],
    deny: [bash('touch denied.txt'), ({ toolResults }) => ({ text: `Heard: ${toolResults[0].text}` })],
    slow: [{ text: 'This goes on and on', beforeGate: 'This goes', gate: never }],
    recall: recalls('marmalade'),
  })
  const first = await machine.launch()
  await expect(first.page.getByRole('heading', { name: 'Welcome to Signalbox' })).toBeVisible()
  await expect(first.page.getByRole('radio', { name: /Claude Code 2\.1\.358/ })).toBeChecked()
  await first.shot('first-run')
  await first.app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
  }, machine.folder)
  await first.button('Browse…').click()
  await first.start()

  await first.send('[[hello]] The word is marmalade')
  await expect(first.transcript).toContainText('First half,')
  await expect(first.transcript).not.toContainText('second')
  await expect(first.sidebar).toContainText('Claude Code · working')
  release()
  await expect(first.transcript.locator('strong')).toHaveText('second')
  await expect(first.transcript.locator('code span', { hasText: 'const' })).toHaveAttribute('style', /keyword/)
  await expect(first.step(/Thought: A greeting is due/)).toBeVisible()
  await expect(first.turns).toHaveText([/100 in, 20 out · \$0\.000\d/])

  await first.send('[[allow]] Make a file')
  await expect(first.approval).toContainText('touch allowed.txt')
  await expect(first.step(/Wants to run touch allowed/)).toBeVisible()
  await expect(first.sidebar).toContainText('needs you')
  await expect(first.composer).toBeFocused()
  expect(existsSync(join(machine.folder, 'allowed.txt'))).toBe(false)
  await first.button('Allow').click()
  await expect(first.turns).toHaveCount(2)
  expect(existsSync(join(machine.folder, 'allowed.txt'))).toBe(true)

  await first.send('[[deny]] Make another')
  await first.page.getByRole('textbox', { name: 'What to do instead' }).fill('use a database')
  await first.page.keyboard.press('Enter')
  await expect(first.transcript).toContainText(/Heard: .*use a database/)
  await expect(first.step(/Did not run touch denied.txt → use a database denied/)).toBeVisible()
  expect(existsSync(join(machine.folder, 'denied.txt'))).toBe(false)

  await first.send('[[slow]] Ramble')
  await expect(first.transcript).toContainText('This goes')
  await first.button('Stop').click()
  await expect(first.turns.last()).toContainText('Stopped')
  await first.quit()
  await expect.poll(() => processesIn(machine.home)).toEqual([])

  const second = await machine.launch()
  await expect(second.transcript).toContainText('This goes')
  await second.send('[[recall]] What was the word?')
  await expect(second.transcript).toContainText('I remember marmalade.')
})

test('a working session, in both themes and a small window', { tag: '@full' }, async ({ machine }) => {
  const source =
    'export function total(lines, rate) {\n  return sum(lines.map((l) => Math.floor(l.cents * (1 + rate))));\n}\n'
  const file_path = machine.write('storefront/src/cart/total.js', source)
  const edit = {
    file_path,
    old_string: source.split('\n')[1],
    new_string: '  const net = sum(lines.map((l) => l.cents));\n  return Math.round(net * (1 + rate));',
  }
  machine.script({
    default: [
      tool('Read', { file_path }),
      bash('grep -rn total src'),
      bash('ls test/cart.test.js'),
      tool('Edit', edit, {
        text: 'Tax is cut off line by line in `total()`, so the lost fractions add up. I will round once, on the sum.',
      }),
      bash('ls src'),
      bash('npx vitest run invoices --update', {
        text: 'The invoice snapshots still hold the old totals, so they need to be written again.',
      }),
    ],
  })
  const box = await machine.launch(
    machine.folder,
    '--prompt',
    'The cart total is sometimes a cent off. Find out why and fix it.',
  )
  await expect(box.approval).toContainText('Math.round(net')
  await box.shot('edit-approval')
  await box.button('Allow').click()
  await expect(box.approval).toContainText('npx vitest')

  await expect(box.step(/Read 1 file, ran 1 command/)).toHaveAttribute('aria-expanded', 'false')
  await expect(box.step(/Ran ls test.* exit 2/)).toHaveAttribute('aria-expanded', 'true')
  await expect(box.step(/Edited src\/cart\/total.js \+2 −1/)).toHaveAttribute('aria-expanded', 'true')
  for (const [theme, background] of [
    ['dark', 'rgb(19, 20, 23)'],
    ['light', 'rgb(255, 255, 255)'],
  ]) {
    await box.call('setTheme', { theme })
    await expect(box.page.locator('body')).toHaveCSS('background-color', background)
    await box.shot(theme)
  }
  await box.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 600))
  await expect.poll(() => box.page.evaluate(() => innerWidth)).toBe(900)
  await expect(box.button('Allow')).toBeInViewport({ ratio: 1 })
  await expect(box.button('Stop')).toBeInViewport({ ratio: 1 })
  await box.shot('small')

  await box.showRawLog()
  await box.page.getByRole('button', { name: /can_use_tool.*npx vitest/ }).click()
  await expect(box.page.getByRole('group', { name: /^Line \d+/ })).toContainText('"tool_use_id"')
  await box.shot('raw')
})

test('each mode lets through what it says, and the user’s own rules still hold', { tag: '@full' }, async ({
  machine,
}) => {
  const at = (name) => join(machine.folder, name)
  machine.write(
    '.claude/settings.json',
    JSON.stringify({ permissions: { allow: ['Bash(mkdir:*)'], ask: ['Bash(date:*)'] } }),
  )
  const done = { text: 'Done.' }
  machine.script({
    own: [bash('mkdir by-own-rule'), done],
    edits: [
      tool('Write', { file_path: at('inside.txt'), content: 'in' }),
      tool('Write', { file_path: join(machine.home, 'outside.txt'), content: 'out' }),
      done,
    ],
    auto: [bash('touch unasked.txt'), bash('date -u'), done],
    plan: [bash('ls'), bash('mkdir in-plan-mode'), done],
  })
  const box = await machine.launch(machine.folder, '--prompt', '[[own]]')
  await expect(box.turns).toHaveCount(1)
  expect(existsSync(at('by-own-rule'))).toBe(true)

  for (let presses = 0; presses < 4; presses++) await box.composer.press('Shift+Tab')
  await expect(box.button('Mode: Accept edits')).toBeVisible()
  await box.send('[[edits]]')
  await expect(box.approval).toContainText('outside.txt')
  expect(readFileSync(at('inside.txt'), 'utf8')).toBe('in')
  await box.button('Deny').click()
  await expect(box.turns.last()).toContainText('1 file edited')

  await box.choose('Mode', 'Auto')
  await box.send('[[auto]]')
  await expect(box.approval).toContainText('date -u')
  expect(existsSync(at('unasked.txt'))).toBe(true)
  await box.button('Allow').click()
  await expect(box.transcript.getByText('Done.')).toHaveCount(3)

  await box.choose('Mode', 'Plan')
  await box.send('[[plan]]')
  await expect(box.step(/Did not run mkdir in-plan-mode plan mode denied/)).toBeVisible()
  await expect(box.step(/Ran ls/)).toBeVisible()
  expect(existsSync(at('in-plan-mode'))).toBe(false)
})

test('a question is answered, and an approved plan leaves plan mode', async ({ machine }) => {
  const options = [
    { label: 'Hello', description: 'Formal' },
    { label: 'Hey', description: 'Casual' },
  ]
  machine.script({
    default: [
      tool('AskUserQuestion', {
        questions: [{ question: 'Which greeting?', header: 'Greeting', multiSelect: false, options }],
      }),
      ({ toolResults, raw }) =>
        tool('Write', {
          file_path: raw.match(/\/[\w/.-]+\/plans\/[\w-]+\.md/)[0],
          content: `# Plan\n\nSay ${toolResults[0].text.match(/="(\w+)"/)[1]}`,
        }),
      tool('ExitPlanMode', {}),
      tool('Write', { file_path: join(machine.folder, 'greeting.txt'), content: 'Hey' }),
      { text: 'Written.' },
    ],
  })
  const box = await machine.launch(machine.folder, '--mode', 'plan', '--prompt', 'Plan a greeting')
  await expect(box.button('Answer')).toBeDisabled()
  await box.approval.getByRole('radio', { name: /Hey/ }).check()
  await box.shot('question')
  await box.button('Answer').click()
  await expect(box.approval).toContainText('Say Hey')
  await box.shot('plan')
  await box.button('Approve and accept edits').click()
  await expect(box.transcript).toContainText('Written.')
  await expect(box.button('Mode: Accept edits')).toBeVisible()
  expect(readFileSync(join(machine.folder, 'greeting.txt'), 'utf8')).toBe('Hey')
})

test('a background subagent asks after its turn has ended, and reports back', { tag: '@full' }, async ({ machine }) => {
  const { gate, release } = createGate()
  machine.script({
    default: [
      tool('Agent', { description: 'Inspect repo', subagent_type: 'general-purpose', prompt: '[[child]] Look around' }),
      ({ raw }) => ({ text: raw.includes('Child is done') ? 'It reported back.' : 'It is running.' }),
    ],
    child: [bash('touch by-child.txt', { text: 'Child is looking.', gate }), { text: 'Child is done.' }],
  })
  const box = await machine.launch(machine.folder, '--prompt', 'Delegate')
  await expect(box.turns).toHaveCount(1)
  await expect(box.step(/Delegating Inspect repo in the background/)).toBeVisible()
  await expect(box.sidebar).toContainText('Claude Code · running')
  release()
  await expect(box.page.locator('.inside')).toContainText('Wants to run touch by-child.txt')
  await box.shot('subagent')
  await box.button('Allow').click()
  await expect(box.transcript).toContainText('It reported back.')
  await box.step(/Delegated Inspect repo/).click()
  await expect(box.page.locator('.inside')).toContainText('Ran touch by-child.txt')
})

test('a queued message waits for its turn; the chosen model and the context outlive an idle exit', {
  tag: '@full',
}, async ({ machine }) => {
  const { gate, release } = createGate()
  machine.settings({ idleMinutes: 0.02 })
  machine.script({ hold: [{ text: 'Holding on', gate }], next: [{ text: 'Next one.' }], recall: recalls('quince') })
  const box = await machine.launch(machine.folder, '--prompt', '[[hold]] quince')
  await expect(box.transcript).toContainText('Hold')
  await box.send('[[next]] after that')
  await box.send('never mind this')
  await box.queue.getByRole('listitem').filter({ hasText: 'never mind' }).getByLabel('Remove message').click()
  await expect(box.queue.getByRole('listitem').locator('.grow')).toHaveText(['[[next]] after that'])
  expect(machine.model.requests).toHaveLength(1)
  release()
  await expect(box.transcript).toContainText('Next one.')

  await expect.poll(() => processesIn(machine.home).filter((line) => line.includes('stream-json'))).toEqual([])
  await box.choose('Model', 'Haiku')
  await box.send('[[recall]]')
  await expect(box.transcript).toContainText('I remember quince.')
  expect(machine.model.requests.at(-1).model).toContain('haiku')
  await expect(box.turns).toHaveCount(3)
  const [{ usage }] = (await machine.cli('sessions', '--json')).json()
  expect(usage).toMatchObject({ inputTokens: 300, outputTokens: 60 })
})

test('a refused request is explained in plain words and can be tried again', { tag: '@full' }, async ({ machine }) => {
  let status = 429
  machine.script({ default: [() => (status ? { error: { status } } : { text: 'Back again.' })] })
  const box = await machine.launch(machine.folder, '--prompt', 'Hello')
  for (const [next, words] of [
    [529, 'rate limited'],
    [401, 'overloaded'],
    [0, 'signed out'],
  ]) {
    await expect(box.sidebar).toContainText(words)
    await expect(box.page.locator('.callout'), 'one banner for one failure').toHaveCount(1)
    await box.shot(words)
    status = next
    await box.button('Try again').click()
  }
  await expect(box.transcript).toContainText('Back again.')
  await expect(box.button('Try again')).toBeHidden()
})
