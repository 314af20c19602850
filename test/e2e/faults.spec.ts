import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { processesIn } from '../support/processes-in.ts'
import { bash, expect, test } from './support/machine.ts'

const never = new Promise(() => {})
const running = (machine, text) => processesIn(machine.home).filter((line) => line.includes(text))

test('SIGKILL in mid-turn leaves no process behind, and loses nothing that was shown or typed', async ({ machine }) => {
  machine.script({
    work: [
      bash('nohup sleep 601 >/dev/null 2>&1 &'),
      { text: 'Half an answer, never finished', beforeGate: 'Half an answer', gate: never },
    ],
    next: [({ raw }) => ({ text: raw.includes('rhubarb') ? 'Still in context.' : 'Lost.' })],
  })
  const first = await machine.launch(machine.folder, '--mode', 'auto', '--prompt', '[[work]] rhubarb')
  await expect(first.transcript).toContainText('Half an answer')
  await first.send('[[next]] queued')
  await expect(first.queue).toContainText('queued')
  await first.composer.pressSequentially('a draft')
  const [{ id }] = (await machine.cli('sessions', '--json')).json()
  await expect.poll(() => first.call('loadDraft', { session: id })).toBe('a draft')
  expect(running(machine, 'sleep 601')).toHaveLength(1)

  await first.kill()
  await expect.poll(() => processesIn(machine.home)).toEqual([])

  const second = await machine.launch()
  await expect(second.transcript).toContainText('Half an answer')
  await expect(second.turns).toContainText(['Interrupted'])
  await expect(second.composer).toHaveValue('a draft')
  await expect(second.sidebar).not.toContainText('working')
  await second.button('Send now').click()
  await expect(second.transcript).toContainText('Still in context.')
})

test('quitting with an approval open expires it, ends the tree, and keeps the queue', { tag: '@full' }, async ({
  machine,
}) => {
  machine.script({ default: [bash('touch late.txt')] })
  const first = await machine.launch(machine.folder, '--prompt', 'Go')
  await expect(first.approval).toBeVisible()
  const [{ id, approvals }] = await first.sessions()
  await first.send('Then this')
  await expect(first.queue).toContainText('Then this')
  await first.quit()
  expect(running(machine, 'stream-json')).toEqual([])

  const second = await machine.launch()
  await expect(second.step(/Did not run touch late.txt stopped/)).toBeVisible()
  await expect(second.turns).toContainText(['Signalbox was closed'])
  await expect(second.queue).toContainText('Then this')
  await expect(second.approval).toBeHidden()
  await expect(
    second.call('answer', { id: 'late', session: id, approval: approvals[0].id, reply: { verdict: 'allow' } }),
  ).rejects.toThrow('no longer open')
})

test('an agent that ignores the interrupt and SIGTERM shows Stopping, and is then ended', { tag: '@full' }, async ({
  machine,
}) => {
  machine.fakeClaude('ignore-signals', 'detach', 'hang')
  const box = await machine.launch(machine.folder, '--prompt', 'Hello?')
  await expect(box.transcript).toContainText(/child \d+/)
  const agent = running(machine, '--print')
  expect(agent).toHaveLength(1)
  await box.composer.press('Escape')
  await expect(box.button('Stopping…')).toBeVisible()
  await expect(box.turns).toContainText(['It was ended by Stop'])
  expect(running(machine, '--print')).toEqual([])
})

test('a reload or a crash of the page does not disturb the agent', async ({ machine }) => {
  machine.script({ default: [bash('touch after-crash.txt'), { text: 'Carried on.' }] })
  const box = await machine.launch(machine.folder, '--prompt', 'Go')
  await expect(box.approval).toBeVisible()
  await box.page.reload()
  await expect(box.approval).toContainText('touch after-crash.txt')

  // Playwright lets go of a page that has crashed, so main is asked about the new one.
  const inPage = (code) =>
    box.app.evaluate(
      ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(code),
      code,
    )
  await box.app.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    const loaded = new Promise((resolve) => webContents.once('did-finish-load', resolve))
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    await loaded
  })
  await expect.poll(() => inPage('document.body.innerText')).toContain('Run this command')
  await inPage('document.querySelector(".approval .primary").click()')
  await expect.poll(() => inPage('document.body.innerText')).toContain('Carried on.')
})

test('a conversation that the agent has lost keeps its transcript, and can go on afresh', { tag: '@full' }, async ({
  machine,
}) => {
  machine.script({
    default: [({ raw }) => ({ text: raw.includes('gooseberry') ? 'With context.' : 'Without context.' })],
  })
  const [{ id }] = (await machine.cli('start', '--prompt', 'gooseberry', '--wait', '--json')).json()
  await expect.poll(machine.hostPid).toBeUndefined()
  rmSync(join(machine.home, '.claude/projects'), { recursive: true })

  const box = await machine.launch('--session', id)
  await box.send('And now?')
  await box.button('Go on in a fresh session').click()
  await expect(box.transcript).toContainText(/With context\..*Without context\./s)
})

test('the window opens behind a slow profile, and finds an agent that only the profile knows', {
  tag: '@full',
}, async ({ machine }) => {
  const [agents, ...system] = machine.env.PATH.split(':')
  machine.env.PATH = system.join(':')
  machine.write('.bash_profile', `echo Welcome; while [ ! -e ~/go ]; do sleep 0.1; done; export PATH="${agents}:$PATH"`)
  machine.script({ default: [{ text: 'Found me.' }] })
  const box = await machine.launch(machine.folder, '--prompt', 'Hello')
  await expect(box.queue).toContainText('Hello')
  machine.write('go', '')
  await expect(box.transcript).toContainText('Found me.')
})

test('an agent that is not found says where it was looked for, and takes a path', { tag: '@full' }, async ({
  machine,
}) => {
  const claude = join(machine.env.PATH.split(':')[0], 'claude')
  machine.settings({ agents: { claude_local: { path: '~/nowhere/claude' } } })
  machine.script({ default: [{ text: 'Here after all.' }] })
  const box = await machine.launch(machine.folder, '--prompt', 'Hello')
  await expect(box.page.getByRole('alert')).toContainText(/not found.*nowhere/)
  await box.button('Open Settings').click()
  const entry = box.page.getByRole('region', { name: 'Claude Code' })
  await entry.getByRole('button', { name: 'Edit' }).click()
  await box.shot('settings')
  await entry.getByLabel('Path').fill(claude)
  await entry.getByRole('button', { name: 'Save' }).click()
  await expect(entry).toContainText('2.1.358')
  await box.page.keyboard.press('Control+1')
  await box.button('Try again').click()
  await expect(box.transcript).toContainText('Here after all.')
})
