import { existsSync } from 'node:fs'
import { createGate } from '../support/model-server/index.ts'
import { expect, FAKE_AGENT, test } from './support/machine.ts'

test('eight sessions stream at once without mixing', { tag: '@full' }, async ({ machine }) => {
  const names = ['alpha', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot', 'golf', 'hotel']
  const textOf = (name) => Array.from({ length: 150 }, (_, n) => `${name}${n}`).join(' ')
  const { gate, release } = createGate()
  for (const name of names) machine.script({ [name]: [{ text: textOf(name), chunkSize: 7, delayMs: 2, gate }] })
  const box = await machine.launch()
  await expect(box.button('Start session')).toBeVisible()
  for (const name of names) {
    const { id } = await box.call('createSession', { agent: 'claude_local', folder: machine.folder })
    await box.call('sendPrompt', { id: crypto.randomUUID(), session: id, text: `[[${name}]]` })
  }
  await expect.poll(() => machine.model.requests.length, { timeout: 90_000 }).toBe(8)
  await expect(box.sidebar.getByText('Claude Code · working')).toHaveCount(8)
  release()
  for (const [index, name] of names.toReversed().entries()) {
    await box.page.keyboard.press(`Control+${index + 1}`)
    await expect(box.transcript.getByRole('article')).toHaveText([`[[${name}]]`, textOf(name)])
  }
})

test('a session is renamed, archived, restored and deleted', async ({ machine }) => {
  machine.script({ default: [{ text: 'Hi.' }] })
  const box = await machine.launch(machine.folder, '--prompt', 'First words')
  const act = async (name) => {
    await box.page
      .getByRole('main')
      .getByRole('button', { name: /^Actions for/ })
      .click()
    await box.page.getByRole('menuitem', { name }).click()
  }
  const stored = async () => (await machine.cli('sessions', '--json')).json()
  await expect(box.turns).toHaveCount(1)

  await act('Rename')
  await box.page.getByRole('textbox', { name: 'Name' }).fill('Greeting <b>')
  await box.page.keyboard.press('Enter')
  await expect(box.sidebar).toContainText('Greeting <b>')

  await act('Archive')
  await expect(box.sidebar).toContainText('Archived · 1')
  await expect(box.sidebar).not.toContainText('Greeting')
  expect(await stored()).toMatchObject([{ title: 'Greeting <b>', archived: true }])
  const mark = box.page.getByRole('main').getByText('Archived', { exact: true })
  await expect(mark).toBeVisible()
  await act('Restore')
  await expect(mark).toBeHidden()
  await expect(box.sidebar).toContainText('Greeting')

  await act('Delete')
  await box.button('Delete').click()
  await expect(box.button('Start session')).toBeVisible()
  await box.page.setViewportSize({ width: 900, height: 600 })
  await expect(box.button('Start session')).toBeInViewport({ ratio: 1 })
  expect(await stored()).toEqual([])
  expect(existsSync(machine.folder)).toBe(true)
})

test('any command becomes an agent from Settings', { tag: '@full' }, async ({ machine }) => {
  const box = await machine.launch()
  await box.button('Settings').click()
  await box.tab('Agents').click()
  await box.button('Add a command or an ACP agent').click()
  const form = box.page.getByRole('form', { name: 'New agent' })
  await form.getByLabel('Name', { exact: true }).fill('Parrot')
  await form
    .getByLabel('Command')
    .fill(`sh -c 'read line; printf "\\033[32m$GREETING $line\\033[0m\\n"; echo careful >&2; read code; exit $code'`)
  await form.getByLabel('Environment').fill('GREETING=Hello')
  await box.shot('new-agent')
  await form.getByRole('button', { name: 'Save' }).click()
  await expect(box.page.getByRole('region', { name: 'Parrot' })).toContainText('ready')
  const { settings } = (await box.call('boot')).app
  expect(JSON.stringify(settings)).not.toContain('Hello')
  // Saving what the window has keeps the value.
  await box.call('configureAgent', { agent: 'parrot', settings: settings.agents.parrot })

  await box.page.keyboard.press('Control+n')
  await box.page.getByRole('textbox', { name: 'Folder' }).fill('~/storefront')
  await box.page.getByRole('radio', { name: /Parrot/ }).check()
  await box.start()
  await expect(box.sidebar).toContainText('Parrot · running')
  await box.send('world')
  await expect(box.transcript.getByText('Hello world', { exact: true })).toHaveCSS('color', /^rgb\(23, 121, 74\)$/)
  await expect(box.transcript.locator('[data-stream=stderr]')).toContainText('careful')
  await box.send('3')
  await expect(box.transcript).toContainText('Parrot exited with code 3.')
  await box.shot('process')

  await box.button('Try again').click()
  await box.button('Stop').click()
  await expect(box.turns.last()).toContainText('ended by Stop')
  await box.button('Run again').click()
  await expect(box.sidebar).toContainText('Parrot · running')
})

test('a long transcript is paged, and the view follows output only from the end', async ({ machine }) => {
  machine.settings({
    agents: {
      flood: { command: [process.execPath, FAKE_AGENT, 'flood=12000', 'wait', 'flood=400', 'print=the-end', 'hang'] },
    },
  })
  const box = await machine.launch(machine.folder, '--agent', 'flood')
  const line = (n) => box.transcript.getByText(new RegExp(`(^|\\n|\\s)${n} \\.`))
  await expect(line(11_999)).toBeInViewport()
  expect(await box.transcript.locator('.item').count()).toBeLessThan(20)

  await box.transcript.press('Home')
  await expect(line(0)).toBeInViewport()
  await box.button('Latest').click()
  await expect(line(11_999)).toBeInViewport()

  const topLine = () =>
    box.transcript.evaluate((list) => {
      const top = list.getBoundingClientRect().top
      const item = [...list.querySelectorAll('.item')].find((each) => each.getBoundingClientRect().bottom > top)
      return { number: Number.parseInt(item?.textContent, 10), y: Math.round(item?.getBoundingClientRect().top) }
    })
  const frames = () =>
    box.page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))))
  await box.transcript.hover()
  await box.page.mouse.wheel(0, -300)
  await expect(box.button('Latest')).toBeVisible()
  // Past the first page, never by more than the step itself: loading older items moves nothing.
  for (let last = await topLine(); last.number > 11_500; ) {
    await box.transcript.evaluate((list) => list.scrollBy(0, -1200))
    await frames()
    await frames()
    const now = await topLine()
    expect(last.number - now.number).toBeGreaterThanOrEqual(0)
    expect(last.number - now.number).toBeLessThan(16)
    last = now
  }

  const reading = await topLine()
  const [{ id }] = await box.sessions()
  await box.call('sendPrompt', { id: crypto.randomUUID(), session: id, text: 'go on' })
  await expect
    .poll(async () => (await box.call('rawPage', { session: id, anchor: 'end' })).rows.at(-1).text)
    .toBe('the-end')
  await frames()
  expect(await topLine()).toEqual(reading)
  await box.showRawLog()
  await box.button('Back to the transcript').click()
  await expect(line(reading.number)).toBeInViewport()
  await box.button('Latest').click()
  await expect(box.transcript.getByText('the-end')).toBeInViewport()
})
