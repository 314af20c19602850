import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { audit } from './support/audit.ts'
import { bash, expect, test, tool } from './support/machine.ts'

const MCP_SERVER = fileURLToPath(new URL('../renderer/visualizers/mcp-server.mjs', import.meta.url))

const card = (box, id) => box.page.locator(`[data-visualizer="${id}"]`)
const pane = (within, name) => within.getByRole('group', { name, exact: true })
const numbered = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1))

async function resize(box, width, height) {
  await box.app.evaluate(
    ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setSize(...size),
    [width, height],
  )
  await expect.poll(() => box.page.evaluate(() => innerWidth)).toBe(width)
}

async function checkThemes(box, name) {
  await box.page.mouse.move(0, 0)
  for (const theme of ['light', 'dark']) {
    await box.call('setTheme', { theme })
    await expect
      .poll(() => box.page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches))
      .toBe(theme === 'dark')
  }
  await audit(box, name)
}

/** By digest, so that a failure does not print megabytes. */
async function expectCopies(box, button, text) {
  const digest = (value) => createHash('sha256').update(value).digest('hex')
  await button.click()
  await expect
    .poll(async () => digest(await box.app.evaluate(({ clipboard }) => clipboard.readText())))
    .toBe(digest(text))
}

test('Claude’s commands, reads, searches and edits each reach their card', async ({ machine }) => {
  const source = [
    ...numbered(10, (n) => `// Note ${n}`),
    'export function total(lines: Line[], rate: number) {',
    '  return sum(lines.map((l) => Math.floor(l.cents * (1 + rate))));',
    '}\n',
  ]
  const file_path = machine.write('storefront/src/cart/total.ts', source.join('\n'))
  machine.write(
    'storefront/src/checkout.ts',
    "import { total } from './cart/total'\n\nconst due = total(cart, 0.0825)\n",
  )
  const report = String.raw`running 1/2\rrunning 2/2\r\033[31mFAIL\033[0m  test/cart.test.ts › three items at 19.99 with 8.25%% tax\n  expected \033[32m6492\033[0m, received \033[31m6491\033[0m\n`
  machine.write('storefront/test.sh', `#!/bin/sh\nprintf '${report}'; exit 1`, { mode: 0o755 })
  const opened = join(machine.home, 'opened')
  machine.settings({
    editor: [machine.write('editor', `#!/bin/sh\necho "$1" > ${opened}`, { mode: 0o755 }), '{file}:{line}'],
    agents: { claude_local: { args: ['--allowedTools=Grep,Glob,Bash'] } },
  })
  const new_string = '  const net = sum(lines.map((l) => l.cents));\n  return Math.round(net * (1 + rate));'
  machine.script({
    default: [
      tool('Grep', { pattern: 'total\\(', path: 'src', output_mode: 'content' }),
      bash('./test.sh cart'),
      tool('Read', { file_path, offset: 11, limit: 3 }),
      tool(
        'Edit',
        { file_path, old_string: source[11], new_string },
        {
          text: 'Tax is cut off line by line in `total()`, so the lost fractions add up. I will round once, on the sum.',
        },
      ),
      { text: 'The total is now rounded once.' },
    ],
    more: [
      tool('Glob', { pattern: '**/*.ts' }),
      tool('Write', { file_path: join(machine.folder, 'notes.md'), content: 'Round once.\n' }),
      tool('Write', { file_path: join(machine.folder, 'admin.js'), content: 'if (user\u202e) allow()\n' }),
      { text: 'Left alone.' },
    ],
  })
  const box = await machine.launch(
    machine.folder,
    '--prompt',
    'The cart total is sometimes a cent off. Find out why and fix it.',
  )

  await expect(box.approval.locator('.diff-line:not([data-sign=" "])')).toHaveText([
    /^12- {2}return sum/,
    /^12\+ {2}const net/,
    /^13\+ {2}return Math/,
  ])
  await expect(box.approval.locator('.diff-line').first()).toHaveText(/^99 /)
  await box.approval.getByRole('button', { name: 'Open src/cart/total.ts:12' }).click()
  const lastOpened = () => existsSync(opened) && readFileSync(opened, 'utf8').trim()
  await expect.poll(lastOpened).toBe(`${file_path}:12`)
  await expect(box.approval.getByText('const', { exact: true })).toHaveAttribute('style', /keyword/)
  await checkThemes(box, 'approval')
  await box.button('Allow').click()
  await expect(box.turns).toHaveCount(1)

  const output = pane(card(box, 'terminal'), 'Output')
  await expect(output).toHaveText(/^FAIL {2}test.*received 6491\s*$/s)
  await expect(output.getByText('FAIL')).toHaveCSS('color', 'rgb(255, 122, 122)')

  await box.step(/Searched for total/).click()
  await expect(card(box, 'search')).toContainText('2 matches in 2 files')
  await card(box, 'search').getByRole('button', { name: 'Open src/checkout.ts:3' }).click()
  await expect.poll(lastOpened).toBe(`${machine.folder}/src/checkout.ts:3`)

  const diff = pane(box.transcript, 'Diff')
  await expect(diff.locator('[data-sign="-"] .line-number')).toHaveText(['12', ''])
  await expect(card(box, 'file-editor').getByRole('button', { name: 'Open src/cart/total.ts:12' })).toBeAttached()
  await expect(diff.locator('mark').first()).toBeVisible()
  await expect(diff.getByText('export', { exact: true })).toHaveAttribute('style', /keyword/)
  await checkThemes(box, 'cards')

  await box.step(/^Read src/).click()
  await expect(card(box, 'file-editor').first()).toContainText('Lines 11–13')
  await expect(pane(box.transcript, 'File').locator('.line-number')).toHaveText(['11', '12', '13'])
  await resize(box, 900, 600)
  await box.button('Show side by side').click()
  await expect(diff.locator('.diff-row', { hasText: 'Math.floor' }).locator('.diff-line')).toHaveCount(2)
  await checkThemes(box, 'small')

  await card(box, 'file-editor').last().getByRole('button', { name: 'About this card' }).click()
  const about = box.page.getByRole('dialog', { name: 'About this card' })
  await expect(about).toContainText('Drawn by file-editor (built-in)')
  await expect(pane(about, 'Raw event')).toContainText('"kind": "FileEditorAction"')
  await box.shot('about')
  await box.page.keyboard.press('Escape')

  await box.send('[[more]]')
  await expect(box.approval).toContainText('Round once.')
  await box.button('Allow').click()
  await expect(box.approval).toContainText('if (userU+202E) allow()')
  await box.page.getByRole('textbox', { name: 'What to do instead' }).fill('leave the admin page alone')
  await box.page.keyboard.press('Enter')
  await expect(box.transcript).toContainText('Left alone.')
  await expect(card(box, 'file-editor').filter({ hasText: 'Round once.' })).toHaveText('1+Round once.')
  await box.step(/Did not write admin.js/).click()
  await expect(card(box, 'file-editor').last()).toContainText(
    /U\+202E\) allow\(\)You refused this\..*leave the admin page alone/s,
  )
  await box.step(/Listed/).click()
  await expect(card(box, 'search').last()).toContainText(/2 files.*src\/checkout.ts/)
  await card(box, 'file-editor').last().getByRole('note').scrollIntoViewIfNeeded()
  await box.shot('refused')
})

test('Claude’s to-dos, skills, MCP tools and subagents each reach their card', { tag: '@full' }, async ({
  machine,
}) => {
  machine.write('.claude/skills/tax/SKILL.md', '---\nname: tax\ndescription: Tax rules\n---\nAlways round **once**.\n')
  const servers = machine.write(
    'mcp.json',
    JSON.stringify({ mcpServers: { shop: { command: process.execPath, args: [MCP_SERVER] } } }),
  )
  machine.env.CLAUDE_CODE_ENABLE_TASKS = 'false'
  machine.settings({
    agents: { claude_local: { args: [`--mcp-config=${servers}`, '--tools=TodoWrite,Skill,Agent,Bash'] } },
  })
  const todo = (content, status) => ({ content, status, activeForm: content })
  machine.script({
    default: [
      tool('TodoWrite', {
        todos: [todo('Read the rules', 'completed'), todo('Chart sales', 'in_progress'), todo('Report', 'pending')],
      }),
      tool('Skill', { skill: 'tax' }),
      tool('mcp__shop__sales_chart', { region: 'Norway', quarters: [1, 2] }, { text: 'Now the figures.' }),
      tool('Agent', {
        description: 'Check invoices',
        subagent_type: 'general-purpose',
        prompt: '[[child]] Count the invoices',
        run_in_background: false,
      }),
      { text: 'All checked.' },
    ],
    child: [bash('touch counted.txt'), { text: 'There are **twelve**.' }],
  })
  const box = await machine.launch(machine.folder, '--prompt', 'Review the quarter')
  await expect(box.approval).toContainText('Norway')
  await box.button('Allow').click()

  await expect(box.approval).toContainText('touch counted.txt')
  await expect(pane(card(box, 'task'), 'Prompt')).toContainText('Count the invoices')
  await box.button('Allow').click()
  await expect(box.transcript).toContainText('All checked.')

  await box.step(/Updated the to-dos/).click()
  await expect(
    card(box, 'todos')
      .getByRole('listitem')
      .filter({ has: box.page.getByLabel('In progress') }),
  ).toHaveText('Chart sales')

  await box.step(/Loaded the skill tax/).click()
  await box.page.getByRole('list', { name: 'Invoked Skill Knowledge' }).getByRole('button', { name: 'tax' }).click()
  await expect(card(box, 'skill').locator('strong')).toHaveText('once')

  await box.step(/Used shop · sales_chart/).click()
  await expect(card(box, 'mcp').getByRole('definition')).toHaveText(['Norway', '[1,2]'])
  await expect(card(box, 'mcp')).toContainText('Sales in Norway rose by 4%.')
  await expect(card(box, 'mcp').getByRole('img', { name: 'Image 1' })).toHaveJSProperty('naturalWidth', 1)

  await box.step(/Delegated Check invoices/).click()
  await expect(card(box, 'task').locator('.inside')).toContainText('Ran touch counted.txt')
  await expect(pane(card(box, 'task'), 'Result').locator('strong')).toHaveText('twelve')
  await checkThemes(box, 'tools')
})

/** Opens a session in which a stand-in for Claude reports one tool call, larger than the real one would pass on. */
async function replay(machine, name, input, content, tool_use_result) {
  const messages = [
    {
      type: 'assistant',
      message: { id: 'm', role: 'assistant', content: [{ type: 'tool_use', id: 't', name, input }] },
    },
    {
      type: 'user',
      message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: 't', content }] },
      tool_use_result,
    },
    { type: 'result', subtype: 'success', is_error: false, result: '' },
  ]
  const lines = machine.write('lines.jsonl', messages.map((message) => `${JSON.stringify(message)}\n`).join(''))
  const script = `#!/bin/sh\n[ "$1" = --version ] && exec echo 1.2.3\ncat ${lines}\nexec cat > /dev/null`
  machine.settings({ agents: { claude_local: { path: machine.write('agent', script, { mode: 0o755 }) } } })
  const box = await machine.launch(machine.folder, '--prompt', 'Go')
  await expect(box.turns).toHaveCount(1)
  return box
}

/** The pane is at its end, has `last` there, holds little of the rest, and leaves the window able to answer. */
async function expectAtEnd(box, pane, last) {
  const end = () =>
    pane.evaluate((element) => ({
      rest: Math.floor((element.scrollHeight - element.clientHeight - element.scrollTop) / 3),
      text: element.textContent.trimEnd().slice(-100),
      isWindowed: element.textContent.length < 100_000,
    }))
  await expect.poll(end).toEqual({ rest: 0, text: expect.stringMatching(last), isWindowed: true })
  await box.composer.fill('')
  await box.composer.pressSequentially('still here')
  await expect(box.composer).toHaveValue('still here')
}

const dragTo = (pane, fraction) =>
  pane.evaluate(async (element, fraction) => {
    element.scrollTop = element.scrollHeight * fraction
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))
  }, fraction)

test('a 50,000-line diff opens, scrolls to its last line and is copied whole', { tag: '@full' }, async ({
  machine,
}) => {
  const before = numbered(50_000, (n) => `const value${n} = ${n}`)
  const after = before.map((line, index) => (index % 2 ? `${line} + 1` : line))
  const input = {
    file_path: join(machine.folder, 'big.ts'),
    old_string: before.join('\n'),
    new_string: after.join('\n'),
  }
  const box = await replay(machine, 'Edit', input, 'Updated.')
  await box.transcript.getByRole('button', { name: /^Show all/ }).click()
  const diff = pane(box.transcript, 'Diff')
  await expect(diff).toContainText('const value2 = 2 + 1')
  await dragTo(diff, 1)
  await expectAtEnd(box, diff, /value50000 = 50000 \+ 1$/)
  await expect(diff.locator('.diff-line').last()).toBeInViewport()
  await expect(diff.getByText('const', { exact: true }).last()).toHaveAttribute('style', /keyword/)
  await box.shot('big-diff')
  const patch = before.map((line, index) => (index % 2 ? `-${line}\n+${after[index]}\n` : ` ${line}\n`))
  await expectCopies(box, box.button('Copy diff'), patch.join(''))
})

// A million lines are already taller than a browser can scroll.
for (const [shape, tag, body] of [
  ['100,000 lines', ['@full'], () => 'y\n'.repeat(100_000)],
  ['ten million lines', ['@full'], () => 'y\n'.repeat(10_000_000)],
  ['one line of 20 MB', ['@full'], () => 'word '.repeat(4_000_000)],
]) {
  test(`output of ${shape} opens, scrolls to its end and is copied whole`, { tag }, async ({ machine }) => {
    const text = `start ${body()}the end`
    const box = await replay(machine, 'Bash', { command: 'yes' }, `\x1b[32m${text}`)
    await box.step(/Ran yes/).click()
    const output = pane(box.transcript, 'Output')
    await expect(output).toContainText('start')
    await dragTo(output, 1)
    await expectAtEnd(box, output, /the end$/)

    // Whatever is seen takes its true height, which must never add up to more than a browser can scroll.
    for (let step = 99; step > 0; step--) await dragTo(output, step / 100)
    await expect.poll(() => output.evaluate(({ scrollHeight }) => scrollHeight)).toBeLessThan(8_000_000)
    await output.press('End')
    await expectAtEnd(box, output, /the end$/)
    await output.press('Home')
    await expect(output).toContainText('start')
    await expectCopies(box, box.button('Copy output'), text)
  })
}
