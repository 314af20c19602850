import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { codexEnv } from '../support/codex-env.ts'
import { createGate } from '../support/model-server/index.ts'
import { auditInFull } from './support/audit.ts'
import { bash, expect, test, tool } from './support/machine.ts'

const MOD = 'ControlOrMeta'

async function openInbox(machine) {
  const box = await machine.launch()
  const link = box.sidebar.getByRole('button', { name: /^Inbox/ })
  await link.press('Enter')
  return {
    ...box,
    link,
    row: (name) => box.page.getByRole('list', { name: 'Inbox' }).getByRole('listitem', { name }),
    async start(agent, title, text) {
      const { id: session } = await box.call('createSession', { agent, folder: machine.folder })
      await box.call('renameSession', { session, title })
      if (text) await box.call('sendPrompt', { id: crypto.randomUUID(), session, text })
      return session
    },
    async tabTo(target) {
      for (let presses = 0; presses < 20; presses++) {
        if (await target.evaluate((element) => element === document.activeElement)) break
        await box.page.keyboard.press('Tab')
      }
      await expect(target).toBeFocused()
    },
    audit: (name) => auditInFull(box, name),
  }
}

test('three sessions of Claude and Codex are answered by keyboard alone, and the history has it', async ({
  machine,
}) => {
  Object.assign(machine.env, codexEnv(machine.home, machine.model.url))
  const options = ['Hello', 'Hey'].map((label) => ({ label, description: `Say ${label}` }))
  machine.script({
    run: [bash('touch Größe.txt'), bash('touch second.txt'), { text: 'Ran.' }],
    patch: [
      tool('apply_patch', '*** Begin Patch\n*** Add File: tax.txt\n+rate = 19\n*** End Patch'),
      { text: 'Done.' },
    ],
    ask: [
      tool('AskUserQuestion', {
        questions: [{ question: 'Which greeting?', header: 'Greeting', multiSelect: false, options }],
      }),
      { text: 'Greeted.' },
    ],
  })
  const box = await openInbox(machine)
  const { page, row } = box
  const { keyboard } = page
  const heard = (script) => machine.model.requests.findLast((request) => request.script === script).toolResults.at(-1)
  await expect(page.getByRole('heading', { name: 'Nothing needs you' })).toBeVisible()
  await box.start('claude_local', 'Sizes', '[[run]]')
  await expect(row(/^Sizes/)).toContainText('touch Größe.txt')
  await box.start('codex_local', 'Tax by region', '[[patch]]')
  await expect(row(/^Tax/)).toContainText('rate = 19')
  await box.start('claude_local', 'Greeting', '[[ask]]')
  await expect(row(/^Greeting/)).toContainText('Which greeting?')
  await expect(box.link).toHaveText(/Inbox\s*3/)
  await expect(page.getByRole('region', { name: 'Open items' })).toBeFocused()

  await keyboard.press('ArrowDown')
  await expect(row(/^Sizes/)).toBeFocused()
  await box.audit('inbox')
  await keyboard.press(`${MOD}+Enter`)
  await expect(row(/^Tax/)).toBeFocused()
  await expect(row(/second\.txt/)).toBeVisible()
  expect(existsSync(join(machine.folder, 'Größe.txt'))).toBe(true)

  await box.tabTo(row(/^Tax/).getByRole('button', { name: 'Allow', exact: true }))
  await keyboard.press('Enter')
  await expect(row(/^Greeting/)).toBeFocused()
  await box.tabTo(page.getByRole('radio', { name: /Hello/ }))
  await keyboard.press('ArrowDown')
  await box.tabTo(box.button('Answer'))
  await keyboard.press('Enter')
  await expect(row(/second\.txt/)).toBeFocused()
  await box.tabTo(row(/second\.txt/).getByRole('textbox'))
  await keyboard.type('one is enough')
  await keyboard.press('Enter')

  await expect(page.getByRole('heading', { name: 'Nothing needs you' })).toBeVisible()
  await expect.poll(async () => (await box.sessions()).map(({ status }) => status)).toEqual(Array(3).fill('idle'))
  expect(readFileSync(join(machine.folder, 'tax.txt'), 'utf8')).toBe('rate = 19\n')
  expect(heard('ask').text).toContain('"Hey"')
  expect(heard('run').text).toContain('one is enough')
  expect(existsSync(join(machine.folder, 'second.txt'))).toBe(false)

  await keyboard.press('Shift+Tab')
  await keyboard.press('ArrowRight')
  await keyboard.press('Enter')
  const decisions = page.getByRole('list', { name: 'Decisions' }).getByRole('listitem')
  await expect(decisions).toHaveText([
    /Denied by you.*Sizes.*touch second\.txt.*one is enough/,
    /Allowed by you.*Which greeting/,
    /Allowed by you.*Tax by region.*tax\.txt/,
    /Allowed by you.*Größe/,
  ])
  await box.audit('history')
  await box.tabTo(page.getByRole('searchbox', { name: 'Search decisions' }))
  await keyboard.type('GRÖSSE')
  await expect(decisions).toHaveText([/Größe/])
  await keyboard.type(' "*')
  await expect(page.getByRole('heading', { name: 'No decision matches' })).toBeVisible()
})

test('what arrives or is answered elsewhere moves nothing, and the desktop is told', { tag: '@full' }, async ({
  machine,
}) => {
  const { gate, release } = createGate()
  machine.script({
    one: [bash('echo "<b>" > one.txt'), { text: 'Made one.' }],
    two: [bash('touch two.txt'), { text: 'Made two.' }],
    late: [bash('touch late.txt', { text: 'One moment.', gate })],
  })
  const box = await openInbox(machine)
  const { page, row, app } = box
  // A test display has no notification service, no dock and no window manager to give the focus.
  await app.evaluate(({ app, BrowserWindow, Notification }) => {
    const desktop = { up: new Set(), badge: 0 }
    globalThis.desktop = desktop
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      desktop.up.add(this)
    }
    Notification.prototype.close = function () {
      desktop.up.delete(this)
    }
    app.setBadgeCount = (badge) => Object.assign(desktop, { badge })
    BrowserWindow.getAllWindows()[0].isFocused = () => true
  })
  const told = () => app.evaluate(() => [desktop.badge, ...[...desktop.up].map((n) => `${n.title}: ${n.body}`)])

  const [one] = await Promise.all([
    box.start('claude_local', 'One', '[[one]]'),
    box.start('claude_local', 'Late', '[[late]]'),
  ])
  await expect.poll(told).toEqual([1, expect.stringMatching(/^One · storefront: Needs you: echo "[<＜]b[>＞]"/)])
  await expect.poll(() => machine.model.requests.map(({ script }) => script)).toContain('late')
  await box.start('claude_local', 'Two', '[[two]]')
  const allow = row(/^Two/).getByRole('button', { name: 'Allow', exact: true })
  await allow.hover()
  const field = row(/^One/).getByRole('textbox')
  await field.focus()
  const place = await allow.boundingBox()
  release()
  await expect(row(/^Late/)).toBeVisible()
  await expect(field).toBeFocused()
  expect(await allow.boundingBox()).toEqual(place)

  const { approvals } = (await box.sessions()).find(({ id }) => id === one)
  await box.call('answer', { id: 'a', session: one, approval: approvals[0].id, reply: { verdict: 'allow' } })
  await expect(row(/^One is settled/)).toBeFocused()
  await page.keyboard.press(`${MOD}+Enter`)
  await page.keyboard.press('ArrowDown')
  await expect(row(/^Two needs you/)).toBeFocused()
  expect(await allow.boundingBox()).toEqual(place)
  await box.shot('settled')
  await box.link.hover()
  await expect(row(/^One/)).toHaveCount(0)

  await expect
    .poll(told)
    .toEqual([
      3,
      'Two · storefront: Needs you: touch two.txt',
      'Late · storefront: Needs you: touch late.txt',
      'One · storefront: Finished.',
    ])
  await app.evaluate(() => [...desktop.up][0].emit('click'))
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Two')
  await expect(box.approval).toContainText('2 of 2 in the inbox')
  await expect.poll(told).toEqual([2, 'Late · storefront: Needs you: touch late.txt', 'One · storefront: Finished.'])
  await box.shot('docked')

  const finished = box.sidebar.getByRole('button', { name: /^One.*finished/ })
  await page.reload()
  await finished.click()
  await expect(finished).toBeHidden()
  await expect.poll(told).toEqual([2, 'Late · storefront: Needs you: touch late.txt'])
})

test('a docked request that is settled elsewhere keeps the next from under the pointer', { tag: '@full' }, async ({
  machine,
}) => {
  machine.script({ default: [bash('touch one.txt'), bash('touch two.txt'), { text: 'Made.' }] })
  const box = await machine.launch(machine.folder, '--prompt', 'Make two')
  const waiting = async () => (await box.sessions())[0]
  await box.button('Allow').hover()
  const { id: session, approvals } = await waiting()
  await box.page.clock.install()
  await box.page.clock.pauseAt(Date.now() + 60_000)
  await box.call('answer', { id: 'a', session, approval: approvals[0].id, reply: { verdict: 'deny' } })
  await expect(box.page.getByText('Needs you: touch two.txt')).toBeAttached()
  await expect(box.page.locator('.approval')).toContainText(/No longer open.*one\.txt/)
  await box.page.mouse.down()
  await box.page.mouse.up()
  await box.page.clock.resume()
  await expect(box.approval).toContainText('touch two.txt')
  expect((await waiting()).status).toBe('waiting')

  // The smallest window, at 200%.
  await box.page.setViewportSize({ width: 450, height: 300 })
  for (const part of [box.approval.getByText('touch two.txt'), box.button('Deny'), box.button('Stop')])
    await expect(part).toBeInViewport({ ratio: 1 })
})

test('a failure is tried again, opened or dismissed, and stays dismissed until the next', { tag: '@full' }, async ({
  machine,
}) => {
  const program = join(machine.home, 'late-tool')
  machine.settings({ agents: { late: { command: [program] }, lost: { command: [join(machine.home, 'nowhere')] } } })
  const first = await openInbox(machine)
  await first.start('late', 'Late')
  await expect(first.row(/^Late failed/)).toContainText('not found')
  const lost = await first.start('lost', 'Lost')
  await expect(first.row(/^Lost failed/)).toContainText('nowhere')
  await first.audit('failures')
  machine.write('late-tool', '#!/bin/sh\ntouch started.txt\n', { mode: 0o755 })
  await first.page.keyboard.press('ArrowDown')
  await first.page.keyboard.press(`${MOD}+Enter`)
  await expect.poll(() => existsSync(join(machine.folder, 'started.txt'))).toBe(true)
  await first.page.keyboard.press(`${MOD}+Backspace`)
  await expect(first.page.getByRole('heading', { name: 'Nothing needs you' })).toBeVisible()
  await first.quit()

  const second = await openInbox(machine)
  await second.start('lost', 'Another')
  await expect(second.row(/failed/)).toHaveText([/Another/])
  await second.call('retry', { session: lost })
  await second
    .row(/^Lost failed/)
    .getByRole('button', { name: 'Lost', exact: true })
    .press('Enter')
  await expect(second.page.getByRole('heading', { level: 1 })).toHaveText('Lost')
})

test('the history is paged, and narrowed by who decided', { tag: '@full' }, async ({ machine }) => {
  const write = (n) => ({ name: 'Write', input: { file_path: join(machine.folder, `${n}.txt`), content: 'x' } })
  machine.script({ default: [{ tools: Array.from({ length: 41 }, (_, n) => write(n)) }, bash('touch last.txt')] })
  const box = await openInbox(machine)
  const session = await box.start('claude_local', 'Many')
  await box.call('setMode', { session, mode: 'edits' })
  await box.call('sendPrompt', { id: crypto.randomUUID(), session, text: 'Write them' })
  await expect(box.row(/^Many needs you/)).toBeVisible()
  await box.tab('History').click()
  const decisions = box.page.getByRole('list', { name: 'Decisions' }).getByRole('listitem')
  await expect(decisions).toHaveCount(40)
  await box.audit('pages')
  await box.button('Older').click()
  await expect(decisions).toHaveText([/Allowed by the mode.*\/0\.txt/])
  await box.button('Newer').click()
  await expect(decisions).toHaveCount(40)
  await box.choose('Decided', 'By you')
  await expect(box.page.getByRole('heading', { name: 'No decision matches' })).toBeVisible()
  await box.link.click()
  await expect(box.row(/^Many needs you/)).toBeFocused()
})
