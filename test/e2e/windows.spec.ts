import { once } from 'node:events'
import { processesIn } from '../support/processes-in.ts'
import { bash, expect, test } from './support/machine.ts'
import { windowParts } from './support/window.ts'

const closeWindows = (box) =>
  box.app.evaluate(({ BrowserWindow }) => {
    for (const window of BrowserWindow.getAllWindows()) window.close()
  })

test('two windows and a subcommand follow one session, and one window at a time has its terminal', async ({
  machine,
}) => {
  machine.streamingAgent()
  const first = await machine.launch(machine.folder, '--agent', 'streaming', '--prompt', 'say=ready')
  await expect(first.transcript).toContainText('ready')
  const opened = first.app.waitForEvent('window')
  await first.page.keyboard.press('Control+Shift+N')
  const second = windowParts(await opened)
  await expect(second.transcript).toContainText('ready')

  const [{ id }] = (await machine.cli('sessions', '--json')).json()
  expect((await machine.cli('send', id, 'items=4 say=finished', '--wait')).stdout).toBe('finished \n')
  const messages = [
    'say=ready',
    'ready',
    'items=4 say=finished',
    'Looking at part 0.',
    'Looking at part 2.',
    'finished',
  ]
  for (const { transcript } of [first, second]) await expect(transcript.getByRole('article')).toHaveText(messages)

  await first.composer.fill('Half a thought')
  await expect(second.composer).toHaveValue('Half a thought')
  await second.composer.fill('A whole one')
  await expect(first.composer).toHaveValue('A whole one')

  await first.button('Open a terminal').click()
  await expect(first.page.locator('.xterm-rows')).toContainText('storefront')
  await expect(second.page.locator('.xterm-rows')).toHaveCount(0)
  await second.button('Show the terminals').click()
  await first.button('Show it here').click()
  await expect(second.page.getByText('This terminal is shown elsewhere.')).toBeVisible()
  await expect(first.button('Show it here')).toBeHidden()
})

test('work goes on in the tray, and starting the app again brings a window back', async ({ machine }) => {
  machine.script({ asks: [bash('touch made.txt'), { text: 'Made it.' }] })
  const box = await machine.launch(machine.folder, '--prompt', '[[asks]]')
  await expect(box.approval).toBeVisible()
  // This display has no tray to look at, so what the app puts in one is read as it does so.
  await box.app.evaluate(({ Tray }) => {
    const { setContextMenu } = Tray.prototype
    Tray.prototype.setContextMenu = function (menu) {
      globalThis.trayLabels = menu.items.map(({ label }) => label)
      setContextMenu.call(this, menu)
    }
  })
  await closeWindows(box)
  await expect
    .poll(() => box.app.evaluate(() => globalThis.trayLabels))
    .toEqual(['1 session for you to look at', 'Open Signalbox', 'Quit Signalbox'])

  const opened = box.app.waitForEvent('window')
  expect((await machine.cli()).code).toBe(0)
  const again = windowParts(await opened)
  await again.approval.getByRole('button', { name: 'Allow', exact: true }).click()
  await expect(again.turns).toHaveCount(1)
  await expect(again.sidebar).not.toContainText('working')

  const exited = once(box.app.process(), 'exit')
  await box.app.evaluate(({ BrowserWindow }) => void setImmediate(() => BrowserWindow.getAllWindows()[0].close()))
  expect(await exited).toEqual([0, null])
})

test('after a crash at an approval, sessions say that the step did not run, and can all be continued', async ({
  machine,
}) => {
  machine.script({ asks: [bash('touch made.txt'), { text: 'Made it.' }] })
  const box = await machine.launch(machine.folder, '--prompt', 'One [[asks]]')
  await expect(box.approval).toBeVisible()
  await machine.cli('start', '--prompt', 'Two [[asks]]')
  await expect(box.sidebar.getByText('needs you')).toHaveCount(2)
  await box.kill()
  await expect.poll(() => processesIn(machine.home)).toEqual([])
  // Claude's own history calls the lost request a refusal.
  await machine.cli('import')
  expect((await machine.cli('inbox', '--json')).json().map(({ kind }) => kind)).toEqual(['interrupted', 'interrupted'])

  machine.script({ asks: [{ text: 'Carried on.' }] })
  const again = await machine.launch()
  await expect(again.sidebar.getByText('Claude Code · interrupted')).toHaveCount(2)
  await expect(again.button('Continue')).toBeVisible()
  await expect(again.step(/Did not run touch made.txt stopped/)).toBeVisible()
  await expect(again.transcript).toContainText('Signalbox ended unexpectedly during this turn.')
  await expect(again.transcript).not.toContainText('You refused this')
  await again.shot('interrupted-session')
  await again.page.keyboard.press('Control+i')
  await expect(again.button('Continue')).toHaveCount(2)
  await again.shot('interrupted-inbox')
  await again.button('Continue all 2').click()
  for (const { id, title } of (await machine.cli('sessions', '--json')).json()) {
    await expect.poll(async () => (await machine.cli('wait', id)).stdout).toBe('Carried on.\n')
    const prompts = (await machine.cli('export', id)).json().items.filter(({ kind }) => kind === 'user')
    expect(prompts.at(-1).text).toMatch(/^Your work on this message was interrupted/)
    expect(prompts.at(-1).text).toContain(title)
  }
})
