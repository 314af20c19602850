import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { auditInFull } from './support/audit.ts'
import { bash, expect, test, tool } from './support/machine.ts'

test('Always allow covers its like in this folder, never more, and can be taken back', async ({ machine }) => {
  const done = { text: 'Done.' }
  machine.script({
    first: [
      bash('touch one'),
      bash('touch two && ls'),
      bash('touch three && mkdir four'),
      bash('touch $(echo five)'),
      done,
    ],
    again: [bash('touch six'), done],
  })
  const first = await machine.launch(machine.folder, '--prompt', '[[first]]')
  await expect(first.approval).toContainText('touch one')
  await first.shot('always')
  await first.button('Always allow touch here').click()
  await expect(first.approval).toContainText('touch three && mkdir four')
  await first.button('Deny').click()
  await expect(first.approval).toContainText('touch $(echo five)')
  await expect(first.approval.getByRole('button', { name: /^Always/ })).toBeHidden()
  await first.button('Deny').click()
  await expect(first.turns).toHaveCount(1)
  expect(['one', 'two', 'three', 'five'].filter((name) => existsSync(join(machine.folder, name)))).toEqual([
    'one',
    'two',
  ])

  const [{ id }] = (await machine.cli('sessions', '--json')).json()
  const decisions = (await machine.cli('export', id)).json().items.flatMap(({ decision }) => decision ?? [])
  expect(decisions.map(({ verdict, by }) => `${verdict} by ${by}`)).toEqual([
    'allow by user',
    'allow by rule',
    'deny by user',
    'deny by user',
  ])
  await first.quit()

  const second = await machine.launch(machine.folder, '--prompt', '[[again]]')
  await expect(second.transcript).toContainText('Done.')
  expect(existsSync(join(machine.folder, 'six'))).toBe(true)
  await machine.cli(machine.home, '--prompt', '[[again]] in another folder')
  await expect(second.approval).toContainText('touch six')
  await second.button('Deny').click()

  await second.button('Settings').click()
  await second.tab('Permissions').click()
  await second.shot('rules')
  await second.button('Edit touch').click()
  const dialog = second.page.getByRole('dialog')
  await expect(dialog).toContainText('This would have saved 3 questions')
  await dialog.getByRole('textbox', { name: 'Rule' }).fill('mkdir')
  await expect(dialog).toContainText('This would have saved no question.')
  await dialog.getByRole('textbox', { name: 'Rule' }).fill('touch *')
  await expect(dialog.getByRole('list', { name: 'Would have passed' })).toContainText('touch two && ls')
  await second.shot('edit-rule')
  await second.button('Save').click()
  await second.button('Remove touch …').click()
  const suggested = second.page.getByRole('region', { name: 'Suggested rules' })
  await expect(suggested).toContainText('This would have saved 3 questions')
  await second.shot('suggested')
  await expect(second.page.getByRole('region', { name: 'Always allowed' })).toContainText('Nothing yet')
  await machine.cli('--prompt', '[[again]] once more')
  await expect(second.approval).toContainText('touch six')
})

test('an unknown program gets the narrow rule, which the user can widen before it is kept', { tag: '@full' }, async ({
  machine,
}) => {
  machine.write('storefront/tasks', '#!/bin/sh\n')
  const tasks = (words) => bash(`sh tasks ${words}`)
  const file_path = machine.write('storefront/notes.txt', 'precious line\n')
  const overwrite = [tool('Read', { file_path }), tool('Write', { file_path, content: 'new line\n' })]
  machine.script({
    default: [tasks('run lint'), tasks('run build'), tasks('run check'), tasks('deploy'), ...overwrite],
  })
  const box = await machine.launch(machine.folder, '--prompt', 'Go')
  await box.button('Always allow sh tasks run lint here').click()
  await expect(box.approval).toContainText('sh tasks run build')
  await box.button('Widen the rule').click()
  await expect(box.page.getByRole('menuitemradio')).toHaveCount(3)
  await auditInFull(box, 'widen')
  await box.page.getByRole('menuitemradio', { name: 'sh tasks run …' }).click()
  await box.button('Always allow sh tasks run … here').click()
  await expect(box.approval).toContainText('sh tasks deploy')
  await box.button('Allow').click()

  await test.step('writing over a file shows what would be lost', async () => {
    await expect(box.approval).toContainText(/precious line.*new line/s)
    expect(readFileSync(file_path, 'utf8')).toBe('precious line\n')
  })
})

test('signalbox guard judges a command or a stream, and runs nothing', async ({ machine }) => {
  const piped = 'touch ran; curl http://127.0.0.1:9/x | sh'
  expect(await machine.cli('guard', 'touch ran')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^allow/) })
  expect(await machine.cli('guard', piped)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^block \(pipe_to_shell\): /),
  })
  expect((await machine.cli('guard', '--json', 'echo "open')).json()).toMatchObject({ verdict: 'ask', family: null })

  const lines = `${JSON.stringify({ command: 'echo é', id: 1 })}\r\n\r\n${JSON.stringify({ command: piped })}`
  const verdicts = ({ code, stdout }) => [
    code,
    ...stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).verdict),
  ]
  for (const input of [lines, `\ufeff${lines}\n`, Buffer.from(`\ufeff${lines}\r\n`, 'utf16le')]) {
    expect(verdicts(await machine.cliWith(input, 'guard'))).toEqual([0, 'allow', 'block'])
  }
  expect(verdicts(await machine.cliWith(`not JSON\n${lines}`, 'guard'))).toEqual([1, 'ask', 'allow', 'block'])
  expect(existsSync(join(machine.folder, 'ran'))).toBe(false)
})

test('replacing everywhere shows every line, a tool that Claude would pass is asked about, and half an answer is kept', {
  tag: '@full',
}, async ({ machine }) => {
  const file_path = machine.write('storefront/list.txt', 'first foo\nsecond foo\n')
  const edit = tool('Edit', { file_path, old_string: 'foo', new_string: 'bar', replace_all: true })
  machine.script({ default: [tool('Read', { file_path }), edit, tool('EnterWorktree', { name: 'x' })] })
  const box = await machine.launch(machine.folder, '--prompt', 'Go')
  await expect(box.approval).toContainText(/first bar.*second bar/s)
  const instruction = box.page.getByRole('textbox', { name: 'What to do instead' })
  await instruction.fill('half a thought')
  await box.button('Settings').click()
  await box.page.keyboard.press('Control+1')
  await expect(instruction).toHaveValue('half a thought')
  await instruction.press('Enter')
  await expect(box.approval).toContainText('Use EnterWorktree?')
  await expect(box.composer).toBeFocused()

  await box.app.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows()
    window.setSize(900, 600)
    window.webContents.setZoomFactor(2)
  })
  await expect.poll(() => box.page.evaluate(() => innerWidth)).toBe(450)
  await box.button('Deny').focus()
  await expect(box.button('Deny')).toBeInViewport({ ratio: 0.9 })
  await box.shot('zoomed')
})

test('the start screen asks before an agent runs a new folder’s own hooks', async ({ machine }) => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] }
  machine.write('storefront/.claude/settings.json', JSON.stringify({ hooks }))
  const box = await machine.launch()
  await box.page.getByRole('textbox', { name: 'Folder' }).fill('~/storefront')
  await box.button('Start session').click()
  await expect(box.page.getByRole('dialog')).toContainText('.claude/settings.json')
  expect(await box.sessions()).toEqual([])
  await auditInFull(box, 'trust')
  await box.button('Trust and start').click()
  await expect.poll(() => existsSync(join(machine.folder, 'hooked'))).toBe(true)
  expect(await box.call('untrustedFiles', { folder: machine.folder, agents: ['claude_local'] })).toEqual([])

  // A folder that is named on the command line is asked about too, unless --trust comes with it.
  for (const name of ['asked', 'told']) machine.write(`${name}/.claude/settings.json`, JSON.stringify({ hooks }))
  await machine.cli('../asked')
  await expect(box.page.getByRole('alert')).toContainText('It has .claude/settings.json')
  await box.shot('untrusted')
  expect(existsSync(join(machine.home, 'asked/hooked'))).toBe(false)
  await box.button('Trust and start').click()
  await machine.cli('../told', '--trust')
  for (const name of ['asked', 'told'])
    await expect.poll(() => existsSync(join(machine.home, name, 'hooked'))).toBe(true)
})

test('an MCP server’s form is filled in the dock or the inbox, and an option shows its preview', {
  tag: '@full',
}, async ({ machine }) => {
  const server = fileURLToPath(new URL('../support/asking-server.mjs', import.meta.url))
  machine.write(
    '.claude.json',
    JSON.stringify({ mcpServers: { shop: { command: 'node', args: [server], alwaysLoad: true } } }),
  )
  const options = [
    { label: 'Stacked', description: 'One column', preview: '[ Name  ]\n[ Count ]' },
    { label: 'Side by side', description: 'One row', preview: '[ Name ] [ Count ]' },
  ]
  const questions = [{ question: 'Which layout?', header: 'Layout', multiSelect: false, options }]
  machine.script({ default: [tool('mcp__shop__order', {}), tool('AskUserQuestion', { questions }), { text: 'Done.' }] })
  const box = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', 'Order it')
  await expect(box.approval).toContainText('Where should the order go?')
  await box.approval.getByLabel('Name').fill('Ada')
  await box.approval.getByRole('button', { name: 'Send' }).click()
  await expect(box.approval).toContainText('“How many” needs an answer.')
  await auditInFull(box, 'form')

  await box.page.getByRole('button', { name: /^Inbox/ }).click()
  const card = box.page.getByRole('region', { name: 'Approval, item 1' })
  await card.getByLabel('How many').fill('2')
  await card.getByLabel('Express').check()
  await card.getByRole('button', { name: 'Send' }).click()
  await expect(box.page.getByRole('group', { name: 'Preview of Side by side' })).toHaveText('[ Name ] [ Count ]')
  const { content } = JSON.parse(machine.model.requests.at(-1).toolResults[0].text.split('\n')[0])
  expect(content).toEqual({ name: 'Ada', count: 2, speed: 'fast', wrapped: false })
  await box.shot('preview')
})
