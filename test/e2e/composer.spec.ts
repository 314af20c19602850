import { createGate } from '../support/model-server/index.ts'
import { PIXEL } from '../support/pixel.ts'
import { auditInFull } from './support/audit.ts'
import { bash, expect, test, tool } from './support/machine.ts'

const lastRequest = (machine) => machine.model.requests.findLast(({ tools }) => tools.length > 0)

async function start(machine) {
  const box = await machine.launch()
  await box.app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })
  }, machine.folder)
  await box.button('Browse…').click()
  await box.start()
  await expect(box.button('Effort: Default effort')).toBeVisible()
  return box
}

/** Pastes or drops a text, or files: each is the pixel, unless it has a size. */
function give({ composer }, how, { text, files = [] }) {
  return composer.evaluate(
    (field, [how, text, files, pixel]) => {
      const data = new DataTransfer()
      if (text) data.setData('text/plain', text)
      for (const { name, type = 'image/png', size } of files) {
        const bytes = size ? new Uint8Array(size) : Uint8Array.from(atob(pixel), (char) => char.charCodeAt(0))
        data.items.add(new File([bytes], name, { type }))
      }
      const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data }
      field.dispatchEvent(how === 'drop' ? new DragEvent(how, init) : new ClipboardEvent(how, init))
    },
    [how, text, files, PIXEL],
  )
}

test('commands are listed, and /compact and /clear work', { tag: '@full' }, async ({ machine }) => {
  machine.script({ default: [{ text: 'Noted.' }] })
  const box = await start(machine)
  await box.send('The word is marmalade')
  await expect(box.turns).toHaveCount(1)
  await box.composer.pressSequentially('/co')
  const options = box.page.getByRole('listbox', { name: 'Commands' }).getByRole('option')
  await expect(options.filter({ hasText: '/context' })).toBeVisible()
  await auditInFull(box, 'commands')
  await box.composer.pressSequentially('mpa')
  await expect(options).toHaveText([/^\/compact/, /^\/autocompact/])
  await box.composer.press('Tab')
  await expect(box.composer).toHaveValue('/compact ')
  await box.composer.press('Enter')
  await expect(box.transcript).toContainText('The conversation was compacted')
  await box.send('The word is quince')
  await expect(box.turns).toHaveCount(3)
  expect(lastRequest(machine).raw).toContain('quince')
  await box.send('/clear')
  await expect(box.transcript).toContainText('The conversation was cleared')
  await expect(box.turns).toHaveCount(4)
  await box.quit()

  const again = await machine.launch()
  await again.composer.pressSequentially('/cle')
  await expect(again.page.getByRole('option', { name: /^\/clear/ })).toBeVisible()
  await again.send('Which word?')
  await expect(again.turns).toHaveCount(5)
  expect(lastRequest(machine).raw).toContain('Which word?')
  expect(lastRequest(machine).raw).not.toContain('quince')
})

test('images, long pastes and the effort survive a restart and reach the model', async ({ machine }) => {
  machine.script({ default: [{ text: 'Seen.' }] })
  const log = Array.from({ length: 300 }, (_, line) => `line ${line}`).join('\n')
  const first = await start(machine)
  await first.choose('Effort', 'Low effort')
  for (const [file, refusal] of [
    [{ name: 'a.pdf', type: 'application/pdf' }, 'a.pdf is not on the disk'],
    [{ name: 'big.png', size: 4_000_000 }, 'big.png is over 3.5 MB'],
    [{ name: 'broken.png', size: 10 }, 'broken.png could not be read'],
  ]) {
    await give(first, 'drop', { files: [file] })
    await expect(first.page.getByText(refusal)).toBeVisible()
  }
  const [chooser] = await Promise.all([first.page.waitForEvent('filechooser'), first.button('Attach files').click()])
  await chooser.setFiles(machine.write('one.png', Buffer.from(PIXEL, 'base64')))
  await expect(first.button('Remove image 1')).toBeVisible()
  await give({ composer: first.sidebar }, 'drop', { files: Array(6).fill({ name: 'more.png' }) })
  await expect(first.page.getByText('A message can hold 6 images')).toBeVisible()
  for (const number of [6, 5, 4, 3]) await first.button(`Remove image ${number}`).click()
  await give(first, 'paste', { text: log })
  await expect(first.composer).toHaveValue('')
  await first.composer.fill('Why?')
  const [{ id: session }] = await first.sessions()
  await expect.poll(async () => (await first.call('loadAttached', { session })).pastes).toEqual([log])
  await first.quit()

  const box = await machine.launch()
  const chips = box.page.getByRole('list', { name: 'Attachments' }).getByRole('listitem')
  await expect(chips).toHaveCount(3)
  await expect(box.composer).toHaveValue('Why?')
  await auditInFull(box, 'attachments')
  await box.composer.press('Enter')
  await expect(box.turns).toHaveCount(1)
  await expect(chips).toHaveCount(0)
  await expect(box.page.getByRole('article', { name: 'You' }).locator('img')).toHaveCount(2)
  const { raw, prompts } = lastRequest(machine)
  expect(prompts.join('\n')).toContain(`Why?\n\n${log}`)
  expect(raw.match(/"type":"image"/g)).toHaveLength(2)
  expect(JSON.parse(raw).output_config.effort).toBe('low')

  await box.composer.press('ArrowUp')
  await expect(chips.locator('img')).toHaveCount(2)
  await box.composer.press('ArrowDown')
  await expect(chips).toHaveCount(0)
})

test('a queued message joins the turn; background work and a failed server are listed', async ({ machine }) => {
  const { gate, release } = createGate()
  machine.write('.claude.json', JSON.stringify({ mcpServers: { tracker: { command: '/bin/false' } } }))
  machine.script({
    serve: [
      tool('Bash', { command: 'sleep 300', description: 'Serve the site', run_in_background: true }),
      bash('ls', { text: 'Looking around.', gate }),
      { text: 'Serving.' },
    ],
  })
  const box = await start(machine)
  await box.choose('Mode', 'Auto')
  await box.send('[[serve]] Start it')
  const work = box.page.getByRole('list', { name: 'Background work' })
  await expect(work).toContainText('Serve the site')
  await expect(box.page.getByText('MCP server failed to start: tracker')).toBeVisible()
  await give(box, 'paste', { files: [{ name: 'one.png' }] })
  await expect(box.button('Remove image 1')).toBeVisible()
  await box.send('Use port 4321')
  await expect(box.queue).toContainText('1 image')
  await box.button('Edit message').click()
  await expect(box.button('Remove image 1')).toBeVisible()
  await box.composer.press('Enter')
  await expect(box.queue).toContainText('1 image')
  await box.page.emulateMedia({ colorScheme: 'dark' })
  await box.page.setViewportSize({ width: 900, height: 600 })
  await auditInFull(box, 'busy')
  await box.button('Send into this turn').click()
  await expect(box.transcript).toContainText('Use port 4321')
  await expect(box.queue).toBeHidden()
  release()
  await expect(box.turns).toHaveCount(1)
  await expect.poll(() => lastRequest(machine).raw).toContain('Use port 4321')
  await box.button('Stop Serve the site').click()
  await expect(work).toBeHidden()
})

test('a usage limit says when it resets', { tag: '@full' }, async ({ machine }) => {
  // Claude Code reports limits only to a subscriber, so a script stands in for it. The shape is the Agent
  // SDK's `SDKRateLimitEvent`, as of 0.3.358.
  const resetsAt = Math.floor(Date.now() / 1000) + 2 * 24 * 3600
  const info = {
    status: 'rejected',
    resetsAt,
    rateLimitType: 'seven_day',
    overageStatus: 'rejected',
    isUsingOverage: false,
  }
  const event = { type: 'rate_limit_event', rate_limit_info: info, uuid: crypto.randomUUID(), session_id: 'one' }
  const script = machine.write('limited.mjs', `console.log('${JSON.stringify(event)}'); process.stdin.resume()`)
  machine.settings({ agents: { claude_local: { path: process.execPath, args: [script] } } })
  const box = await machine.launch()
  await box.call('createSession', { agent: 'claude_local', folder: machine.folder })
  await box.sidebar.getByText('Claude Code').first().click()
  const format = { weekday: 'short', hour: 'numeric', minute: '2-digit' }
  const time = await box.page.evaluate(
    ([at, format]) => new Intl.DateTimeFormat(undefined, format).format(at),
    [resetsAt * 1000, format],
  )
  await expect(box.page.getByText(`It resets on ${time}.`)).toBeVisible()
})
