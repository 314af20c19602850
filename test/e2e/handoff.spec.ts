import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { AGENTS_BIN } from '../support/claude-env.ts'
import { codexEnv } from '../support/codex-env.ts'
import { processesIn } from '../support/processes-in.ts'
import { auditInFull } from './support/audit.ts'
import { bash, expect, test } from './support/machine.ts'

const knows = (what, words) => [({ raw }) => ({ text: `${words}: ${raw.includes(what)}.` })]

function prepare(machine) {
  machine.script({
    first: [{ text: 'Noted the apples.' }],
    there: knows('Noted the apples', 'The terminal knows the start'),
    back: knows('The terminal knows the start', 'The window knows the terminal'),
    make: [bash('touch made.txt'), { text: 'Made it.' }],
  })
  const known = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [machine.env.ANTHROPIC_API_KEY], rejected: [] },
    projects: { [machine.folder]: { hasTrustDialogAccepted: true } },
  }
  machine.write('.claude.json', JSON.stringify(known))
}

function withHandoff(window) {
  const { page } = window
  const screen = page.getByRole('region', { name: 'Terminal' }).locator('.xterm-rows')
  return {
    ...window,
    screen,
    said: () => window.transcript.getByText(/^(\[\[\w+\]\]|Noted|Made it|The \w+ knows)/).allTextContents(),
    async handOver(greet = async () => {}) {
      await page
        .locator('header')
        .getByRole('button', { name: /^Actions for/ })
        .click()
      await page.getByRole('menuitem', { name: /^Continue in .*terminal$/ }).click()
      await greet({ page, screen })
      await expect(screen).toContainText('Noted the apples.')
      await expect(page.getByRole('textbox', { name: 'Terminal input' })).toBeFocused()
    },
    async enter(text) {
      await page.keyboard.insertText(text)
      await expect(screen).toContainText(text)
      await page.keyboard.press('Enter')
    },
  }
}

async function start(machine, agent, greet) {
  prepare(machine)
  const window = withHandoff(await machine.launch(machine.folder, '--agent', agent, '--prompt', '[[first]] Apples'))
  await expect(window.turns).toHaveCount(1)
  await window.handOver(greet)
  return window
}

const START = ['[[first]] Apples', 'Noted the apples.']
const THERE = ['[[there]] Remember?', 'The terminal knows the start: true.']
const BACK = ['[[back]] And now?', 'The window knows the terminal: true.']

test('a session goes to Claude Code’s own terminal and back, twice', async ({ machine }) => {
  machine.settings({ theme: 'dark' })
  const window = await start(machine, 'claude_local')
  const { page, screen, said } = window
  const protocolProcesses = () => processesIn(machine.home).filter((command) => command.includes('--print'))
  await expect(page.getByText('Claude Code’s own permissions apply')).toBeVisible()
  await expect(window.sidebar).toContainText('in its terminal')
  await window.enter(THERE[0])
  await expect(screen).toContainText(THERE[1])
  await window.enter('[[make]] A file')
  await expect(screen).toContainText('Do you want to proceed?')
  await window.shot('dark')
  await page.keyboard.press('Enter')
  await expect(screen).toContainText('Made it.')
  expect(existsSync(join(machine.folder, 'made.txt'))).toBe(true)
  await window.enter('/exit')
  const away = [...START, ...THERE, '[[make]] A file', 'Made it.']
  await expect.poll(said).toEqual(away)
  await expect(window.step(/touch made.txt/)).toBeVisible()
  await expect(window.turns).toHaveCount(3)
  await expect(window.composer).toBeFocused()
  await window.shot('returned')

  // A message that is sent meanwhile waits for the return.
  await window.call('setTheme', { theme: 'light' })
  await window.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 600))
  await page.keyboard.press('Control+k')
  await page.getByRole('combobox').fill('own terminal')
  await page.getByRole('option', { name: /^Continue in the agent/ }).click()
  await expect(screen).toContainText('Made it.')
  await expect(page.getByRole('textbox', { name: 'Terminal input' })).toBeFocused()
  await window.shot('light')
  await page.keyboard.press('Control+`')
  await window.send(BACK[0])
  await expect(window.queue).toContainText(BACK[0])
  await auditInFull(window, 'waiting')
  expect(protocolProcesses()).toEqual([])
  await window.button('Take back').click()
  await expect.poll(said).toEqual([...away, ...BACK])
  expect(protocolProcesses()).not.toEqual([])
  await expect(window.transcript.getByText('Continued in the agent’s own terminal')).toHaveCount(1)
})

test('turns made in the terminal come back once after a crash', { tag: '@full' }, async ({ machine }) => {
  const crashed = await start(machine, 'claude_local')
  await crashed.enter(THERE[0])
  const projects = join(machine.home, '.claude/projects')
  const history = readdirSync(projects, { recursive: true }).find((name) => name.endsWith('.jsonl'))
  await expect.poll(() => readFileSync(join(projects, history), 'utf8')).toContain(THERE[1])
  await crashed.kill()
  await expect.poll(() => processesIn(machine.home)).toEqual([])

  const recovered = withHandoff(await machine.launch())
  await expect.poll(recovered.said).toEqual([...START, ...THERE])
  await recovered.kill()

  const again = withHandoff(await machine.launch())
  await again.send(BACK[0])
  await expect.poll(again.said).toEqual([...START, ...THERE, ...BACK])
})

test('a session goes to Codex’s own terminal and back', { tag: '@full' }, async ({ machine }) => {
  const { MOCK_API_KEY, TMPDIR } = codexEnv(machine.home, machine.model.url)
  appendFileSync(
    join(machine.home, '.codex/config.toml'),
    `\n[projects."${machine.folder}"]\ntrust_level = "trusted"\n`,
  )
  machine.settings({ theme: 'light', agents: { codex_local: { env: { MOCK_API_KEY, TMPDIR } } } })
  const window = await start(machine, 'codex_local', async ({ page, screen }) => {
    await expect(screen).toContainText('2. Use existing model')
    await page.keyboard.press('2')
  })
  await window.enter(THERE[0])
  // Codex takes an Enter that closely follows a burst of text for part of a paste.
  await expect(async () => {
    await window.page.keyboard.press('Enter')
    await expect(window.screen).toContainText(THERE[1], { timeout: 1000 })
  }).toPass()
  await window.shot('codex')
  // Codex shades a prompt from the background that it was told of as it started.
  await expect(window.screen.getByText(/Apples/).first()).toHaveCSS('background-color', /^rgb\(2\d\d,/)
  await window.button('Take back').click()
  await window.send(BACK[0])
  await expect.poll(window.said).toEqual([...START, ...THERE, ...BACK])
})

test('“Sign in” runs the agent’s sign-in, keeps a failure on screen, and tries again after a success', {
  tag: '@full',
}, async ({ machine }) => {
  // The real sign-in needs a browser and an account, so only that one command is stood in for.
  const script = `#!/bin/sh
if [ "$*" = 'auth login' ]; then printf 'Code: '; read code; [ "$code" = right ] && exec touch ~/in; echo Refused; exit 3; fi
[ -e ~/in ] || unset ANTHROPIC_API_KEY
exec '${AGENTS_BIN}/claude' "$@"
`
  machine.settings({ agents: { claude_local: { path: machine.write('claude', script, { mode: 0o755 }) } } })
  prepare(machine)
  const window = withHandoff(await machine.launch(machine.folder, '--agent', 'claude_local', '--prompt', START[0]))
  async function signIn(code) {
    await window.button('Sign in').click()
    await expect(window.screen).toContainText('Code:')
    await window.page.keyboard.type(`${code}\n`)
  }
  await signIn('wrong')
  await expect(window.page.getByText('It exited with code 3.')).toBeVisible()
  await expect(window.screen).toContainText('Refused')
  await window.shot('refused')
  await window.button('Close').click()
  await signIn('right')
  await expect(window.transcript).toContainText(START[1])
})
